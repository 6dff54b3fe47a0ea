import type { Authority, Page, Strategy } from '#recipes';
import type { BrowserPool, Lease } from '../browser/pool.js';
import type { Tab } from '../browser/tab.js';
import { throwIfAborted } from '../net/cancellation.js';
import type { Connections } from '../net/http/connections.js';
import { HttpClient } from '../net/http/http-client.js';
import { ACCEPT_DATA, ACCEPT_DOCUMENT, type Identity } from '../net/identity.js';
import type { Limits } from '../net/limits.js';
import type { HttpRequest } from '../net/redirects.js';
import type { RobotsRules } from '../net/manners.js';
import type { Robots } from '../net/pacing/robots.js';
import type { Exchange } from '../net/types.js';
import type { Carrying } from './kept-search/carrying.js';
import { NeedsSiteAlone, type SearchTurns } from './kept-search/turns.js';
import type { RunOptions } from './types.js';

/** What the runs of one engine share. */
export interface Resources {
  connections: Connections;
  browsers: BrowserPool;
  identity: Identity;
  limits: Limits;
  searches: SearchTurns;
  robots: Robots;
}

/** One run's way to the site: plain requests and, once a step asks for it, a tab. The two share their cookies. */
export class Run {
  /** Set while other runs may use the same session. */
  carrying?: Carrying;
  private readonly http: HttpClient;
  private readonly sent: Exchange[] = [];
  private firstExchange: number;
  private openTab?: Tab;
  private lease?: Lease;
  /** Unset while the tab may have newer cookies than the jar. */
  private cookiesCopied?: Promise<void>;

  constructor(
    private readonly resources: Resources,
    readonly options: RunOptions,
    strategy: Strategy,
    readonly authority?: Authority,
    mayRevalidate = false,
  ) {
    const watch = mayRevalidate ? options.network.revalidation : undefined;
    this.openTab = options.tab;
    this.firstExchange = options.tab?.exchanges.length ?? 0;
    this.http = new HttpClient(resources.connections, resources.limits, options, {
      identity: resources.identity,
      accept: strategy === 'html_fetch' ? ACCEPT_DOCUMENT : ACCEPT_DATA,
      authority,
      readsWorkbooks: authority !== 'write',
      // One address may show another input's rows, where the site keeps the search.
      revalidation: watch && { ...watch, owner: `${watch.owner} ${JSON.stringify(options.input)}` },
      exchanges: options.record ? this.sent : undefined,
    });
  }

  get limits(): Limits {
    return this.resources.limits;
  }

  get requests(): number {
    return this.http.requests + (this.openTab?.exchanges.length ?? 0) - this.firstExchange;
  }

  get exchanges(): Exchange[] {
    const ofTab = this.openTab?.exchanges.slice(this.firstExchange) ?? [];
    return [...this.sent, ...ofTab].sort((a, b) => a.sentAt - b.sentAt);
  }

  /** What its tab has asked for, if it has one. */
  get tabExchanges(): Exchange[] | undefined {
    return this.openTab?.exchanges.slice(this.firstExchange);
  }

  /** Ends a run that shares its session, if `test` finds that it counts on the site to remember its search. */
  checkCarrying(test: (carrying: Carrying) => boolean): void {
    if (this.carrying && test(this.carrying)) throw new NeedsSiteAlone();
  }

  /** `receiver` takes this answer and all later ones. */
  async send(request: HttpRequest, signal?: AbortSignal, receiver?: HttpClient['receive']): Promise<Page> {
    if (receiver) this.http.receive = receiver;
    if (this.openTab) {
      this.cookiesCopied ??= this.openTab.session.cookies().then((cookies) => this.http.cookies.replace(cookies));
      await this.cookiesCopied;
    }
    return this.http.send(request, signal);
  }

  /** While the first answer is still being read, and so within its turn at the site. */
  sendAgain(request: HttpRequest, receiver: HttpClient['receive']): Promise<Page> {
    const { connections, limits, identity } = this.resources;
    const session = this.options.session && { ...this.options.session, renewedAt: undefined };
    const options = { identity, accept: ACCEPT_DOCUMENT, cookies: this.http.cookies };
    const client = new HttpClient(connections, limits, { ...this.options, session }, options);
    return Object.assign(client, { hasTurn: true, receive: receiver }).send(request);
  }

  robotsOf(origin: string): Promise<RobotsRules> {
    return this.resources.robots.of(origin, this.options.network);
  }

  async tab(): Promise<Tab> {
    throwIfAborted(this.options.signal);
    if (!this.openTab) {
      this.lease = await this.resources.browsers.lend(this.options);
      this.openTab = this.lease.tab;
      this.firstExchange = this.openTab.exchanges.length;
    }
    await this.openTab.session.addCookies(this.http.cookies.takeReceived());
    this.cookiesCopied = undefined;
    return this.openTab;
  }

  end(): void {
    this.lease?.release();
  }
}

import { type HttpStep, type Page, type Strategy, ToolError } from '#recipes';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { isWithin, outsideOrigins } from '../net/addresses.js';
import { throwIfAborted } from '../net/cancellation.js';
import { HttpClient } from '../net/http/http-client.js';
import { ACCEPT_DATA, ACCEPT_DOCUMENT } from '../net/identity.js';
import { type HttpRequest, isRedirect, redirected } from '../net/redirects.js';
import { SentAway, sentAwayBehind } from '../net/http/sent-away.js';
import type { SessionCookie } from '../net/types.js';
import { lapseBy } from '../runtime/failures.js';
import { type Resources, Run } from '../runtime/run.js';
import type { RunOptions } from '../runtime/types.js';
import { madeOn } from './request.js';
import { sendingWith } from '../net/bodies/uploads.js';

/** One call of a write tool: its reads, which may be repeated, and the write, which is not. */
export class WriteRun extends Run {
  /** What the recipe read, in order. */
  readonly pages: Page[] = [];
  /** From here on, the site may have been changed. */
  mayHaveLeft = false;
  private readonly reads: HttpClient;
  private readonly accept: string;
  private readonly known = new Map<string, Page>();
  private readonly written = new Set<HttpStep>();
  private nextAnswer?: Page;
  private leave?: Promise<void>;

  constructor(
    readonly shared: Resources,
    options: RunOptions,
    strategy: Strategy,
    private readonly beforeSending?: () => Promise<void>,
  ) {
    super(shared, options, strategy);
    this.accept = strategy === 'html_fetch' ? ACCEPT_DOCUMENT : ACCEPT_DATA;
    this.reads = new HttpClient(shared.connections, shared.limits, options, {
      identity: shared.identity,
      accept: this.accept,
    });
  }

  override get requests(): number {
    return this.reads.requests + this.written.size;
  }

  /** A page is asked for once, however many steps read it: asking again could replace its token. */
  override async send(request: HttpRequest): Promise<Page> {
    const key = JSON.stringify(request);
    const page = this.nextAnswer ?? this.known.get(key) ?? (await this.reads.send(madeOn(request, this.pages.at(-1))));
    if (!this.nextAnswer) this.known.set(key, page);
    this.nextAnswer = undefined;
    this.pages.push(page);
    return page;
  }

  /** Lets the next step read this page instead of asking the site. */
  answerNextWith(page: Page): void {
    this.nextAnswer = page;
  }

  useCookies(cookies: readonly SessionCookie[]): void {
    this.reads.cookies.replace(cookies);
  }

  read(address: string): Promise<Page> {
    return this.reads.send({ method: 'GET', url: new URL(address), headers: { accept: ACCEPT_DOCUMENT } });
  }

  /** Where an answer sends the browser, if it may be asked by GET. */
  redirectOf(answer: Page, request: HttpRequest): string | undefined {
    const { location } = answer.headers;
    if (!isRedirect(answer.status) || location === undefined) return undefined;
    const { url } = redirected(request, answer.status, location);
    // For a write by GET, the same address or query again would be the write again.
    const isSame =
      url.search === request.url.search &&
      (url.search !== '' || url.pathname.replace(/\/$/, '') === request.url.pathname.replace(/\/$/, ''));
    return request.method === 'GET' && isSame ? undefined : url.href;
  }

  /** Many sites answer 404 to a lapsed session, and their front page tells. */
  async hasLapsed(): Promise<boolean> {
    const { session, site } = this.options;
    const front = session && (await this.read(site).catch(() => undefined));
    return front !== undefined && looksSignedOut(front);
  }

  leadsToProvider(address: string | undefined): boolean {
    const url = this.options.session && address ? new URL(address) : undefined;
    return !!url && !isWithin(url, this.options.origins) && new SentAway(url, this.options).isToSignIn;
  }

  async failAsLapsedOr(error: unknown): Promise<never> {
    const departure = this.options.session && sentAwayBehind(error);
    if (departure) throw lapseBy(departure);
    const isLapsed = this.pages.at(-1)?.status === 404 && (await this.hasLapsed());
    throw isLapsed ? new ToolError('signed_out', 'the site shows the view of a stranger') : error;
  }

  checkAllowed({ url }: HttpRequest): void {
    if (!isWithin(url, this.options.origins)) throw outsideOrigins(url, this.options.origins);
  }

  /** Awaited before each request that may change the site. One approval covers them all. */
  askLeave(): Promise<void> {
    return (this.leave ??= this.beforeSending?.() ?? Promise.resolve());
  }

  /** One turn at the site covers the write and the reads that confirm it, so that no queue can leave it in doubt. */
  async inTurn<T>({ url }: HttpRequest, work: () => Promise<T>): Promise<T> {
    const { signal, network } = this.options;
    const turns = this.shared.connections.queues.of(url.origin);
    await turns.take({ signal, precedence: network.precedence, caller: network.caller });
    this.reads.hasTurn = true;
    try {
      return await work();
    } finally {
      turns.giveBack();
    }
  }

  /**
   * Sends the write and gives its own answer, following no redirect. It has a new connection: one that was kept alive
   * may be closing, and a failure on it could not be told from a lost answer.
   */
  async sendOnce(step: HttpStep, request: HttpRequest): Promise<Page> {
    const { network, signal } = this.options;
    if (this.written.has(step)) throw new ToolError('outcome_unknown', 'the write has been sent already');
    this.written.add(step);
    throwIfAborted(signal);
    const placed = (step.write?.uploads ?? []).flatMap(({ input, field }) =>
      (this.options.uploads ?? []).flatMap((file) => (file.input === input ? { file, field } : [])),
    );
    const withFiles = placed.length > 0 && sendingWith(placed, request);
    const connections = this.shared.connections.fresh();
    connections.to(request.url.origin, network).once('connect', () => (this.mayHaveLeft = true));
    const client = new HttpClient(connections, this.shared.limits, this.options, {
      identity: this.shared.identity,
      accept: this.accept,
      authority: 'write',
      cookies: this.reads.cookies,
      mayFollow: () => false,
    });
    client.hasTurn = this.reads.hasTurn;
    if (withFiles) client.receive = withFiles;
    this.known.clear();
    try {
      return await client.send(request);
    } finally {
      await connections.close();
    }
  }
}

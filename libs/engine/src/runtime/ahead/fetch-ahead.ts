import type { HttpStep, JsonObject, Page } from '#recipes';
import type { HttpRequest } from '../../net/redirects.js';
import type { RobotsRules } from '../../net/manners.js';
import type { PageSink } from '../page-sink.js';
import type { Run } from '../run.js';
import { type Numbering, numberingOf } from './numbering.js';
import { linkedPages, statedPages } from './page-count.js';

export const PAGES_AT_ONCE = 4;
/** How long a site that refused pages side by side is asked for one at a time. */
const PAUSE_MS = 10 * 60_000;

/** A page that has been read, and the request that the recipe makes next. */
export interface Turn {
  page: Page;
  /** Its rows. */
  read: number;
  request: HttpRequest;
  loop: JsonObject;
}

type Render = (loop: JsonObject) => Promise<HttpRequest>;

/** What a step's runs have learned about its site. */
export interface Habits {
  aloneUntil: number;
}

/**
 * Asks for a list's further pages while the next one is on its way. It decides nothing: the recipe still reads page
 * after page, and is handed a fetched one only when it makes that very request.
 */
export class FetchAhead {
  /** By place in the list. Undefined for a request that failed. */
  private readonly fetching = new Map<string, Promise<Page | undefined>>();
  private readonly ending = new AbortController();
  private readonly abort = (): void => this.ending.abort();
  private pagesRead = 0;
  private stated = 0;
  private cookies?: string;
  private robots?: RobotsRules;
  private hasGivenUp = false;

  constructor(
    private readonly step: HttpStep,
    private readonly run: Run,
    private readonly sink: PageSink,
    private readonly render: Render,
    private readonly habits: Habits,
  ) {
    run.options.signal.addEventListener('abort', this.abort);
  }

  async next(turn: Turn): Promise<Page> {
    const { request } = turn;
    const key = this.counter ? JSON.stringify(turn.loop[this.counter.name]) : request.url.href;
    const hasNewCookies = this.changesCookies(turn.page);
    if (this.fetching.size > 0 && (hasNewCookies || !this.fetching.has(key))) await this.giveUp();
    if (this.pagesRead++ === 0 && turn.read > 0) this.stated = statedPages(turn.page, turn.read, this.sink.statedTotal);
    if (!hasNewCookies) await this.lookAhead(turn, key);
    const fetched = this.fetching.get(key);
    if (!fetched) return this.run.send(request);

    this.fetching.delete(key);
    const page = await fetched;
    // A redirect may lead to the page that the site remembers as the current one, which other requests have moved.
    if (page && page.url === page.requestedUrl && this.goesOn(page)) return page;
    await this.giveUp();
    const alone = await this.run.send(request);
    if (this.goesOn(alone)) this.habits.aloneUntil = Date.now() + PAUSE_MS;
    return alone;
  }

  end(): void {
    this.run.options.signal.removeEventListener('abort', this.abort);
    if (this.fetching.size > 0) this.abort();
  }

  /** A crowded site may refuse with any status, or with a page that looks like the end of the list. */
  private goesOn(page: Page): boolean {
    return page.status < 300 && this.sink.wouldGoOnWith(page);
  }

  private get counter(): { name: string; step: number } | undefined {
    const paging = this.step.paginate!;
    return 'var' in paging && !('cursor' in paging) ? { name: paging.var, step: paging.step ?? 1 } : undefined;
  }

  private async lookAhead({ page, read, request, loop }: Turn, key: string): Promise<void> {
    if (this.hasGivenUp || read === 0 || page.url !== page.requestedUrl) return;
    const { counter } = this;
    const numbering = numberingOf(new URL(page.requestedUrl), request.url, read);
    const count = this.countToFetch(page, read, numbering);
    if (count < 2 || !(counter || numbering)) return;
    this.robots ??= await this.run.robotsOf(request.url.origin);
    if (this.robots.delayMs > 0 || !this.robots.allows(request.url.href)) return;

    this.fetch(key, () => request);
    for (let distance = 1; distance < count; distance++) {
      if (counter) {
        const number = Number(loop[counter.name]) + distance * counter.step;
        this.fetch(String(number), () => this.render({ [counter.name]: number }));
      } else if (numbering) {
        const url = numbering.addressOf(numbering.next + distance * numbering.step);
        this.fetch(url.href, () => ({ ...request, url }));
      }
    }
  }

  /** Only pages that are known to exist, and that the caller will need. */
  private countToFetch(page: Page, read: number, numbering?: Numbering): number {
    const stated = this.stated - this.pagesRead;
    const known = stated > 0 || !numbering ? stated : linkedPages(page, numbering);
    const needed = Math.ceil(this.sink.rowsWanted / read);
    return Math.min(known, needed, this.run.limits.pages - this.pagesRead, PAGES_AT_ONCE);
  }

  /** A site that changes a cookie with each page may need it for the next. */
  private changesCookies(page: Page): boolean {
    if (page.headers['set-cookie'] === undefined) return false;
    const before = this.cookies;
    this.cookies = JSON.stringify(page.cookies());
    return this.cookies !== before;
  }

  private fetch(key: string, requestOf: () => HttpRequest | Promise<HttpRequest>): void {
    if (this.fetching.has(key)) return;
    const send = async (): Promise<Page | undefined> => {
      const request = await requestOf();
      return this.robots?.allows(request.url.href) ? this.run.send(request, this.ending.signal) : undefined;
    };
    this.fetching.set(
      key,
      send().catch(() => undefined),
    );
  }

  /** Waits for those under way, so that the next request is alone at the site. */
  private async giveUp(): Promise<void> {
    this.hasGivenUp = true;
    await Promise.all(this.fetching.values());
    this.fetching.clear();
  }
}

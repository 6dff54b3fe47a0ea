import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Request, Response } from 'playwright-core';
import { isText } from '../../net/bodies/charset.js';
import { isRedirect } from '../../net/redirects.js';
import type { Exchange } from '../../net/types.js';
import { ASKED_AGAIN } from '../requests/asking-again.js';
import type { Frames } from '../document/frames.js';
import { type Interceptor, isStream } from '../requests/interceptor.js';
import type { LongPolls, Poll } from './long-polls.js';
import { isSharedWorker } from '../document/page-scripts.js';
import { WantedData } from './wanted-data.js';

/** A request that stays open longer is taken for a long poll, unless an action wants its data. */
const LONG_POLL_MS = 5000;
const SLOW_MS = 1000;
const WORKER_START_MS = 250;
/** Chromium reports the headers as sent apart from the response, and for some requests never. */
const DETAILS_WAIT_MS = 1000;
const AWAITED_TYPES = new Set(['xhr', 'fetch', 'script', 'stylesheet']);

/** Records a page's documents and data requests, and knows what it is still waiting for. */
export class Traffic {
  readonly wanted = new WantedData();
  readonly exchanges: Exchange[] = [];
  /** Why an exchange has no answer, unless the page itself gave it up. */
  readonly errors = new WeakMap<Exchange, string>();
  /** The document that is shown, with the address that led to it and that request's index. */
  document?: { exchange: Exchange; requestedUrl: string; index: number };
  lastActivityAt = 0;

  private readonly recorded = new WeakMap<Request, Exchange>();
  /** Requests that came too quickly. Their next try takes over their exchange. */
  private readonly turnedAway = new WeakSet<Request>();
  private readonly inFlight = new Map<Request, number>();
  /** With images and fonts, and until the page has had their last byte. */
  private readonly unfinished = new Set<Request>();
  /** The open requests that may be a third party's long polls. */
  private readonly polls = new Map<Request, Poll>();
  private readonly completing = new Set<Promise<unknown>>();
  private navigation?: Request;

  constructor(
    private readonly frames: Frames,
    private readonly interceptor: Interceptor,
    private readonly longPolls: LongPolls,
    private readonly unawaited: readonly string[],
    private readonly onNavigationFailed: (url: string, error: string) => void,
  ) {
    const { page } = frames;
    page.on('framedetached', (frame) => this.endRequestsOf(frame));
    page.on('request', (request) => this.started(request));
    page.on('response', (response) => this.answered(response));
    page.on('requestfinished', (request) => this.ended(request));
    page.on('requestfailed', (request) => this.failed(request));
    page.on('request', (request) => this.unfinished.add(request));
    page.on('requestfinished', (request) => this.unfinished.delete(request));
    page.on('requestfailed', (request) => this.unfinished.delete(request));
  }

  get isNavigating(): boolean {
    return this.navigation !== undefined;
  }

  get isWaitingForSlowData(): boolean {
    return this.wanted.isOpenSince(Date.now() - SLOW_MS);
  }

  get heldUpAt(): number {
    return this.interceptor.pacer.heldUpAt;
  }

  get isLoading(): boolean {
    const isKnownPoll = (request: Request): boolean =>
      this.polls.has(request) && this.longPolls.has(this.polls.get(request)!);
    return [...this.inFlight].some(([request, startedAt]) => this.isRecent(startedAt) && !isKnownPoll(request));
  }

  /** A request of this document may still bring something, however long it has been open. */
  get mayHearMore(): boolean {
    return this.unfinished.size > 0;
  }

  /** Resolves when the exchanges that have been answered have all their headers and bodies. */
  async complete(): Promise<void> {
    for (const [request, poll] of this.polls) {
      const exchange = this.recorded.get(request)!;
      const isOverdue = !this.isRecent(exchange.sentAt);
      if (isOverdue && !exchange.wasLeftOpen) this.longPolls.noteHeld(poll);
      if (isOverdue || this.longPolls.has(poll)) exchange.wasLeftOpen = true;
    }
    await Promise.all(this.completing);
  }

  private isRecent(startedAt: number): boolean {
    return Date.now() - Math.max(startedAt, this.heldUpAt) < LONG_POLL_MS;
  }

  private started(request: Request): void {
    if (!request.url().startsWith('http')) return;
    const type = request.resourceType();
    const isDocument = this.isMainDocument(request);
    const isFrame =
      !isDocument &&
      request.isNavigationRequest() &&
      this.frames.takes({
        method: request.method(),
        url: request.url(),
        resourceType: 'Document',
        body: request.postData() ?? '',
      });
    if (!isDocument && !isFrame && !AWAITED_TYPES.has(type)) return;
    this.lastActivityAt = Date.now();
    if (isDocument) this.navigation = request;
    else this.inFlight.set(request, Date.now());
    if (type === 'script') this.endIfSharedWorker(request).catch(() => undefined);
    if (!isDocument && !isFrame && type !== 'xhr' && type !== 'fetch') return;

    const tried = this.isFurtherTry(request) ? this.recorded.get(request.redirectedFrom()!) : undefined;
    const exchange: Exchange = tried ?? {
      kind: isDocument ? 'document' : isFrame ? 'frame' : 'data',
      method: request.method(),
      url: request.url(),
      requestHeaders: request.headers(),
      requestBody: request.postData() ?? undefined,
      redirectedFrom: request.redirectedFrom()?.url(),
      sentAt: Date.now(),
      status: 0,
      responseHeaders: {},
      body: '',
    };
    this.recorded.set(request, exchange);
    if (!tried) this.exchanges.push(exchange);
    if (isDocument) return;
    this.wanted.started(exchange);
    if (!this.wanted.isAside(exchange)) return;
    if (this.unawaited.includes(new URL(exchange.url).origin)) this.inFlight.delete(request);
    else this.polls.set(request, this.longPolls.pollOf(exchange, this.wanted.seemsPoll(exchange)));
  }

  /** Chromium tells the page that such a script is asked for, and only the worker that it has come. */
  private async endIfSharedWorker(request: Request): Promise<void> {
    await sleep(WORKER_START_MS, 0, { ref: false });
    if (!this.inFlight.has(request)) return;
    if (await request.frame().evaluate(isSharedWorker, request.url())) this.ended(request);
  }

  private answered(response: Response): void {
    const request = response.request();
    const exchange = this.recorded.get(request);
    if (!exchange) return;
    if (response.headers()[ASKED_AGAIN]) return void this.turnedAway.add(request);
    const poll = this.polls.get(request);
    if (poll && this.isRecent(exchange.sentAt)) this.longPolls.noteAnswered(poll);
    exchange.status = response.status();
    exchange.responseHeaders = response.headers();
    const type = exchange.responseHeaders['content-type'];
    const held = this.interceptor.takeAnswer(exchange.method, exchange.url, exchange.requestBody);
    // The cache answers a 304 with the stored response, which is what the page gets.
    if (held) Object.assign(exchange, held);
    if (exchange.kind === 'document' && !isRedirect(exchange.status) && exchange.status !== 204) {
      this.showDocument(request, exchange);
    } else if (exchange.kind === 'frame') {
      this.endRequestsOf(request.frame(), request);
    } else if (held || isStream(type)) {
      // A body that the page never reads never finishes loading.
      this.ended(request);
    }

    const lacksBody = !held && isText(type) && !isStream(type) && !isRedirect(exchange.status);
    const details = Promise.allSettled([
      request.allHeaders().then((headers) => (exchange.requestHeaders = repeatable(headers))),
      // Chromium would give a further try the raw headers of the refusal.
      !this.isFurtherTry(request) && response.allHeaders().then((headers) => (exchange.responseHeaders = headers)),
      lacksBody && response.text().then((text) => (exchange.body = text)),
    ]);
    const completed: Promise<unknown> = Promise.race([details, sleep(DETAILS_WAIT_MS, 0, { ref: false })]).finally(() =>
      this.completing.delete(completed),
    );
    this.completing.add(completed);
  }

  private isFurtherTry(request: Request): boolean {
    const before = request.redirectedFrom();
    return before !== null && this.turnedAway.has(before);
  }

  private showDocument(request: Request, exchange: Exchange): void {
    let first = request;
    for (let earlier: Request | null = request; earlier; earlier = earlier.redirectedFrom()) first = earlier;
    this.document = { exchange, requestedUrl: first.url(), index: this.exchanges.lastIndexOf(exchange) };
    // The requests of the page before end without a word.
    this.inFlight.clear();
    this.unfinished.clear();
    this.polls.clear();
    this.longPolls.beginDocument();
    this.wanted.beginDocument(exchange);
  }

  /** Those of a frame's document end without a word when that goes. */
  private endRequestsOf(frame: Frame, successor?: Request): void {
    for (const request of this.inFlight.keys())
      if (request !== successor && request.frame() === frame) this.ended(request);
  }

  private failed(request: Request): void {
    this.ended(request);
    const exchange = this.recorded.get(request);
    if (!exchange) return;
    const error = request.failure()?.errorText ?? 'failed';
    Object.assign(exchange, this.interceptor.takeAnswer(exchange.method, exchange.url, exchange.requestBody));
    if (error.includes('ERR_INVALID_AUTH_CREDENTIALS')) exchange.status = 401;
    if (error.includes('ERR_ABORTED')) return;
    // Chromium shows its own page for an error status without a body, and calls that a failure.
    if (exchange.kind === 'document' && exchange.status >= 400) return this.showDocument(request, exchange);
    this.errors.set(exchange, error);
    if (exchange.kind === 'document') this.onNavigationFailed(exchange.url, error);
  }

  private ended(request: Request): void {
    const exchange = this.recorded.get(request);
    if (exchange) this.wanted.ended(exchange);
    this.polls.delete(request);
    const wasNavigation = this.navigation === request;
    if (wasNavigation) this.navigation = undefined;
    if (wasNavigation && request.failure()) this.interceptor.pacer.endPage();
    if (this.inFlight.delete(request) || wasNavigation) this.lastActivityAt = Date.now();
  }

  private isMainDocument(request: Request): boolean {
    return request.isNavigationRequest() && request.frame() === this.frames.main;
  }
}

/** Without pseudo-headers, and without a Digest answer, which holds for one request. */
function repeatable(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).filter(
      ([name, value]) => !name.startsWith(':') && !(name === 'authorization' && /^digest /i.test(value)),
    ),
  );
}

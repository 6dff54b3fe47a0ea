import { setTimeout as sleep } from 'node:timers/promises';
import { type Authority, isSaidToBeWorkbook, messageOf, Page, ToolError, workbookAsJson } from '#recipes';
import type { Access, Exchange, Revalidation } from '../types.js';
import { nextTurn } from './next-turn.js';
import { isWithin, outsideOrigins, shownAddress, withoutFragment } from '../addresses.js';
import { decodeBody } from '../bodies/body.js';
import { throwIfAborted, untilAborted } from '../cancellation.js';
import { challengeIn } from './challenge.js';
import { decodeText, isText } from '../bodies/charset.js';
import { codeOf, describeConnectionError } from '../connecting/connection-errors.js';
import type { Connections } from './connections.js';
import { Cookies } from '../credentials/cookies.js';
import { withDigest } from '../credentials/digest.js';
import { type Identity, LOCALE } from '../identity.js';
import type { Answer } from './kept-pages.js';
import { type Limits, tooLarge } from '../limits.js';
import { receive, type Received } from '../bodies/receive.js';
import { type HttpRequest, isRedirect, redirected } from '../redirects.js';
import { isOutage, retryPause } from '../pacing/retry.js';
import { RollingSession } from '../credentials/rolling-session.js';
import { SentAway } from './sent-away.js';
import { stillTooQuick } from '../pacing/throttle.js';
import { showsMove } from '../twins.js';

export interface HttpClientOptions {
  identity: Identity;
  /** The default `Accept` header. */
  accept: string;
  /** A read's requests may be sent again and a write's never. Without it, the method decides. */
  authority?: Authority;
  /** Another client's cookies, to use instead of the session's. */
  cookies?: Cookies;
  /** Receives every request and its answer. */
  exchanges?: Exchange[];
  /** A redirect to an address that it refuses is the answer. */
  mayFollow?: (url: URL) => boolean;
  revalidation?: Revalidation;
  /** A workbook's text is then its rows as JSON, and one that cannot be read is an error. */
  readsWorkbooks?: boolean;
}

/** They describe one connection or one body, so a copy from a recipe would be wrong. */
const TRANSPORT_HEADERS = ['host', 'connection', 'keep-alive', 'content-length', 'transfer-encoding', 'expect'];

/** The requests of one run: its cookies, origins and byte budget. */
export class HttpClient {
  readonly cookies: Cookies;
  requests = 0;
  /** Set while its owner holds a turn at the site for it. */
  hasTurn = false;
  /** Replaced for a file, which is streamed. */
  receive = receive;
  private bytes = 0;

  constructor(
    private readonly connections: Connections,
    private readonly limits: Limits,
    private readonly access: Access,
    private readonly options: HttpClientOptions,
  ) {
    this.cookies = options.cookies ?? new Cookies(access.session?.cookies);
  }

  /** Follows redirects within the origins, and gives the last answer whatever its status. A challenge is no answer. */
  async send(first: HttpRequest, signal = this.access.signal): Promise<Page> {
    if (!isWithin(first.url, this.access.origins)) throw outsideOrigins(first.url, this.access.origins);
    let request = first;
    let from: string | undefined;
    for (let redirects = 0; redirects <= this.limits.redirects; redirects++) {
      const answer = await this.answerTo(request, signal, from);
      const url = request.url.href;
      const { location } = answer.headers;
      const next = isRedirect(answer.status) && location !== undefined && redirected(request, answer.status, location);
      if (!next || this.options.mayFollow?.(next.url) === false) {
        const { status, headers, text } = answer;
        const cookies = (): Record<string, string> => this.cookies.values(url);
        return new Page({ status, headers, text, url, requestedUrl: first.url.href, cookies });
      }
      if (!isWithin(next.url, this.access.origins)) {
        const departure = { asked: first.url, to: next.url, status: answer.status };
        this.access.network.onDeparture?.(departure);
        throw new SentAway(next.url, this.access, showsMove(departure));
      }
      from = url;
      request = next;
    }
    const detail = `${shownAddress(first.url)} redirects more than the limit of ${this.limits.redirects} times`;
    throw new ToolError('limit_exceeded', detail);
  }

  private answerTo(request: HttpRequest, signal: AbortSignal, from?: string): Promise<Answer> {
    const { revalidation } = this.options;
    if (!revalidation) return this.sendWithRetries(request, signal, from);
    return this.connections.keptPages.revalidate(request, revalidation, (sent) =>
      this.sendWithRetries(sent, signal, from),
    );
  }

  private async sendWithRetries(request: HttpRequest, signal: AbortSignal, from?: string): Promise<Answer> {
    const { queues } = this.connections;
    const { origin } = request.url;
    const { authority } = this.options;
    const canRepeat = authority ? authority === 'read' : request.method === 'GET' || request.method === 'HEAD';
    const log = authority === 'write' ? undefined : this.access.network.answers;
    for (let retries = 0; ; retries++) {
      let pause: number | undefined;
      const turns = this.hasTurn ? undefined : queues.of(origin);
      if (turns && !turns.tryTake()) {
        const { precedence, caller } = this.access.network;
        await turns.take({ signal, precedence, caller, isUnderWay: this.requests > 0 });
      }
      const departure = { path: request.url.pathname, at: performance.now(), load: turns?.running ?? 1 };
      try {
        const sent = log ? this.headersOf(request) : request.headers;
        const answer = await this.sendSignedIn(request, signal, from);
        turns?.note(departure, isOutage(answer.status) ? 'refused' : 'answered');
        const { status, text } = answer;
        const retryAfter = answer.headers['retry-after'];
        const haste = queues.noteAnswer(
          origin,
          { status, retryAfter, text, tries: retries, sentAt: departure.at },
          !!log,
        );
        if (haste && (canRepeat || log)) pause = haste.pauseMs;
        else if (canRepeat && isOutage(status)) pause = retryPause(retries, retryAfter);
        if (pause === undefined) {
          // A write's answer is for its judge to read.
          if (haste && status === 200 && authority !== 'write') break;
          if (status === 200) log?.note({ ...request, headers: sent }, text, this.access);
          return answer;
        }
      } catch (error) {
        const failure = failureOf(request, error);
        turns?.note(departure, !signal.aborted && failure.code === 'site_unavailable' ? 'refused' : 'abandoned');
        throwIfAborted(signal);
        const isWorthRepeating = failure.code === 'site_unavailable' && codeOf(error) !== 'UND_ERR_CONNECT_TIMEOUT';
        pause = canRepeat && isWorthRepeating ? retryPause(retries) : undefined;
        if (pause === undefined) throw failure;
      } finally {
        turns?.giveBack();
      }
      await untilAborted(signal, sleep(pause, undefined, { signal }));
    }
    throw stillTooQuick(request.url);
  }

  private sendSignedIn(request: HttpRequest, signal: AbortSignal, from?: string): Promise<Answer> {
    const { site, session } = this.access;
    const send = (proof?: string): Promise<Answer> => this.sendOnce(request, signal, from, proof);
    if (session?.digest && request.url.origin === site) return withDigest(session.digest, request, send);
    return session?.renewedAt ? RollingSession.of(session).use('request', send) : send();
  }

  /** `proof` authorizes this one request, so it is not recorded. */
  private async sendOnce(
    request: HttpRequest,
    signal: AbortSignal,
    redirectedFrom?: string,
    proof?: string,
  ): Promise<Answer> {
    const { method, url, body } = request;
    const { network, session } = this.access;
    throwIfAborted(signal);
    const requestHeaders = this.headersOf(request);
    const sentAt = Date.now();
    this.requests++;
    const { responseBytes } = this.limits;
    const sent = proof ? { ...requestHeaders, authorization: proof } : requestHeaders;
    const asked = { origin: url.origin, path: url.pathname + url.search, method, headers: sent, body };
    const response = await this.receive(this.connections.to(url.origin, network), asked, signal, responseBytes);
    await nextTurn();

    const { status } = response;
    const headers = joinRepeated(response.headers);
    const challenge = challengeIn(status, (name) => headers[name]);
    if (challenge) throw new ToolError('blocked', `the answer is ${challenge}`);
    const setCookie = response.headers['set-cookie'];
    if (setCookie && session) {
      RollingSession.of(session).takeCookies(this.cookies.store(url.href, setCookie), status, requestHeaders.cookie);
    } else if (setCookie) this.cookies.storeLater(url.href, setCookie);

    const encoding = headers['content-encoding'];
    const bytes = encoding ? await decodeBody(response.bytes, encoding, responseBytes) : response.bytes;
    this.bytes += bytes.length;
    if (this.bytes > this.limits.runBytes) throw tooLarge("the sum of the run's responses", this.limits.runBytes);
    const type = headers['content-type'];
    const isWorkbook = this.options.readsWorkbooks && isZip(bytes) && isSaidToBeWorkbook({ url: url.href, headers });
    const text = isWorkbook ? await workbookAsJson(bytes) : decodeText(bytes, type);

    this.options.exchanges?.push({
      kind: type?.includes('html') ? 'document' : 'data',
      method,
      url: withoutFragment(url.href),
      requestHeaders,
      requestBody: body,
      redirectedFrom,
      sentAt,
      status,
      responseHeaders: headers,
      body: isText(type) && !isRedirect(status) ? text : '',
    });
    return { status, headers, text };
  }

  private headersOf({ url, headers: own }: HttpRequest): Record<string, string> {
    const { site, session } = this.access;
    const headers: Record<string, string> = {
      'user-agent': this.options.identity.userAgent,
      accept: this.options.accept,
      'accept-language': LOCALE,
    };
    const given = session && url.origin === site ? { ...lowerCased(session.headers), ...own } : own;
    for (const name in given) if (!TRANSPORT_HEADERS.includes(name)) headers[name] = given[name]!;
    headers['accept-encoding'] = 'gzip, deflate, br';
    const stored = this.cookies.header(url.href);
    if (stored) headers.cookie = headers.cookie ? mergeCookies(headers.cookie, stored) : stored;
    return headers;
  }
}

function isZip(bytes: Buffer): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3;
}

export function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

/** A cookie that the site has set since replaces the one of that name in a fixed header. */
function mergeCookies(fixed: string, stored: string): string {
  const nameOf = (pair: string): string => pair.split('=', 1)[0] ?? '';
  const renewed = new Set(stored.split('; ').map(nameOf));
  return [...fixed.split(/; */).filter((pair) => pair && !renewed.has(nameOf(pair))), stored].join('; ');
}

function joinRepeated(headers: Received['headers']): Record<string, string> {
  if (Object.values(headers).every((value) => typeof value === 'string')) return headers as Record<string, string>;
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = '']) => [
      name,
      typeof value === 'string' ? value : value.join(name === 'set-cookie' ? '\n' : ', '),
    ]),
  );
}

function failureOf({ method, url }: HttpRequest, cause: unknown): ToolError {
  const request = `${method} ${shownAddress(url)}`;
  if (cause instanceof ToolError) return new ToolError(cause.code, `${request}: ${cause.message}`, { cause });
  if (codeOf(cause) === 'UND_ERR_HEADERS_OVERFLOW') {
    return new ToolError('limit_exceeded', `${request}: the headers are larger than the limit of 256 KiB`, { cause });
  }
  if (codeOf(cause) === 'UND_ERR_INVALID_ARG') {
    return new ToolError('recipe_failed', `${request} cannot be sent: ${messageOf(cause)}`, { cause });
  }
  return new ToolError('site_unavailable', `${request} failed: ${describeConnectionError(cause)}`, { cause });
}

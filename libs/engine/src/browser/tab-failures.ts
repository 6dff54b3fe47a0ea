import { setMaxListeners } from 'node:events';
import type { Page } from 'playwright-core';
import { ToolError } from '#recipes';
import { shownAddress } from '../net/addresses.js';
import { abortError, throwIfAborted, untilAborted } from '../net/cancellation.js';
import { UNKNOWN_ISSUER } from '../net/connecting/connection-errors.js';
import { isOutage } from '../net/pacing/retry.js';
import type { Exchange } from '../net/types.js';
import type { GuardProxy } from './chromium/guard-proxy.js';
import { firstLine } from './chromium/launch.js';
import { MemoryWatch } from './chromium/memory-watch.js';
import type { Challenge } from './requests/interceptor.js';
import type { Traffic } from './waiting/traffic.js';

/** Keeps what goes wrong in a tab's background, and makes its work fail with a ToolError that names the true cause. */
export class TabFailures {
  private readonly life = new AbortController();
  private fault?: ToolError;
  private challenge?: ToolError;

  constructor(
    private readonly page: Page,
    private readonly proxy: GuardProxy,
    private readonly callersSignal: AbortSignal,
  ) {
    setMaxListeners(0, this.life.signal);
    page.on('crash', () => this.end("The browser's page crashed"));
    page.on('close', () => this.end('The browser closed or crashed'));
  }

  /** Fires when the tab ends. */
  get signal(): AbortSignal {
    return this.life.signal;
  }

  end(reason: string): void {
    const cause = this.callersSignal.aborted ? abortError(this.callersSignal) : MemoryWatch.of(this.page)?.causeOfCrash;
    this.life.abort(cause ?? new ToolError('browser_unavailable', reason));
  }

  /** The first is kept until it is taken. */
  noteFault(fault: ToolError): void {
    this.fault ??= fault;
  }

  takeFault(): ToolError | undefined {
    const { fault } = this;
    this.fault = undefined;
    return fault;
  }

  noteChallenge({ description, request: { method, url } }: Challenge): void {
    this.challenge ??= new ToolError('blocked', `${method} ${shownAddress(url)}: the answer is ${description}`);
  }

  /** Throws `blocked`, once, if the page or a request for its data has met a challenge. */
  checkChallenge(): void {
    const { challenge } = this;
    this.challenge = undefined;
    if (challenge) throw challenge;
  }

  async guarded<T>(work: () => Promise<T>): Promise<T> {
    throwIfAborted(this.signal);
    try {
      return await this.whileAlive(work());
    } catch (cause) {
      throw cause instanceof ToolError ? cause : new ToolError('recipe_failed', firstLine(cause), { cause });
    } finally {
      // It is the cause of whatever else went wrong.
      this.checkChallenge();
    }
  }

  async whileAlive<T>(work: Promise<T>): Promise<T> {
    try {
      return await untilAborted(this.signal, work);
    } catch (error) {
      // Playwright may fail a call a moment before it tells of the crash.
      if (/has been closed|crashed/.test(firstLine(error))) this.end('The browser closed or crashed');
      throwIfAborted(this.signal);
      throw error;
    }
  }

  /** `error` is Chromium's, which knows less than the proxy. */
  unreachable(url: string, error: string): ToolError {
    const cause = /SOCKS|CONNECTION/.test(error) ? this.proxy.failureAt(new URL(url)) : undefined;
    const code = /TOO_MANY_REDIRECTS|TOO_BIG/.test(error) ? 'limit_exceeded' : (cause?.code ?? 'site_unavailable');
    const reason = cause?.message ?? (error.includes('CERT_AUTHORITY_INVALID') ? UNKNOWN_ISSUER : error);
    return new ToolError(code, `${shownAddress(url)} failed: ${reason}`, { cause });
  }

  /** Describes a request for the page's data, from the exchange `first` on, that met an outage and has not succeeded since. */
  outageIn({ exchanges, wanted, errors }: Traffic, first: number): string | undefined {
    const latest = new Map<string, Exchange>();
    for (const exchange of exchanges.slice(first)) {
      if (exchange.kind === 'document' || !wanted.mayBringRows(exchange)) continue;
      latest.set(`${exchange.url} ${exchange.requestBody}`, exchange);
    }
    for (const exchange of latest.values()) {
      if (isOutage(exchange.status)) return `${shownAddress(exchange.url)} answered ${exchange.status}`;
      const error = errors.get(exchange);
      if (error && /SOCKS|CONNECTION|EMPTY_RESPONSE|MISMATCH|INCOMPLETE|TIMED_OUT|_CERT_|_SSL_/.test(error)) {
        return this.unreachable(exchange.url, error).message;
      }
    }
    return undefined;
  }
}

/** Why Playwright could not open an address. */
export function notAPage(url: URL, cause: unknown): ToolError {
  const reason = /net::\w+/.exec(firstLine(cause))?.[0] ?? firstLine(cause).replaceAll(url.href, shownAddress(url));
  return new ToolError('recipe_failed', `${shownAddress(url)} does not open as a page: ${reason}`, { cause });
}

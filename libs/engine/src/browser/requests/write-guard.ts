import type { CDPSession, Page } from 'playwright-core';
import { copyOfBody } from './copy-body.js';
import type { PausedRequest } from './interceptor.js';
import { MemoryWatch } from '../chromium/memory-watch.js';
import { lowerCased } from '../../net/http/http-client.js';
import { boundaryOf, type Placed, type Upload, withNamesOnly } from '../../net/bodies/uploads.js';
import { isRedirect } from '../../net/redirects.js';
import { endpointOf, type OutgoingRequest, type Permit, ruleOn, type StopReason } from './write-rules.js';

export interface StoppedRequest extends OutgoingRequest {
  headers: Record<string, string>;
  reason: StopReason;
  /** The files that it would have sent. Its `body` has only their names. */
  files?: Placed<Omit<Upload, 'read'>>[];
}

const NO_SOCKETS = { name: 'Content-Security-Policy', value: 'connect-src http: https: data: blob:' };
const RUNS_SCRIPTS = ['Document', 'Script', 'Other'] as const;
const MAX_RECORDED = 1000;
/** Stands in for a page that is too large to copy. Its tab, which sees the answer next, refuses it with the reason. */
const TOO_LARGE = { responseHeaders: [{ name: 'content-length', value: String(2 ** 40) }], body: '' };

/** Chromium gives a body that has a file field in pieces. */
function bodyOf({ postData, postDataEntries }: PausedRequest['request']): string | undefined {
  if (postData !== undefined || !postDataEntries) return postData;
  return Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))).toString();
}

/**
 * Stops every request that could change a site, and records it. It listens to the whole browser, since a page's own
 * interception misses workers, redirects and what is sent while a page closes.
 */
export class WriteGuard {
  readonly stopped: StoppedRequest[] = [];
  /** Set before each action. */
  permit: Permit = {};
  uploads: readonly Upload[] = [];
  private answer?: { isVouched(request: OutgoingRequest): boolean; hasLeftPage: boolean };
  private readonly searches = new Set<string>();
  private readonly foreignFrames = new Map<string, Promise<boolean>>();

  private constructor(
    private readonly cdp: CDPSession,
    private readonly contextId: string | undefined,
    private readonly memory: MemoryWatch | undefined,
  ) {}

  /** Guards the page's context until that closes. */
  static async attach(page: Page): Promise<WriteGuard> {
    const context = page.context();
    const [cdp, own] = await Promise.all([context.browser()!.newBrowserCDPSession(), context.newCDPSession(page)]);
    context.once('close', () => void cdp.detach().catch(() => undefined));
    const { targetInfo } = await own.send('Target.getTargetInfo');
    const guard = new WriteGuard(cdp, targetInfo.browserContextId, MemoryWatch.of(page));
    // A request that cannot be judged stays paused, and so unsent.
    cdp.on('Fetch.requestPaused', (paused) => void guard.handle(paused).catch(() => undefined));
    const answers = RUNS_SCRIPTS.map((resourceType) => ({ resourceType, requestStage: 'Response' as const }));
    await cdp.send('Fetch.enable', { patterns: [{ urlPattern: '*' }, ...answers] });
    return guard;
  }

  /** While a request for consent is answered. What the page then tries to send is no part of any action. */
  async answering(isVouched: (request: OutgoingRequest) => boolean, work: () => Promise<void>): Promise<void> {
    this.answer = { isVouched, hasLeftPage: false };
    await work().finally(() => (this.answer = undefined));
  }

  private async handle(paused: PausedRequest): Promise<void> {
    const { requestId, request, resourceType } = paused;
    const { permit, answer } = this;
    if (paused.responseErrorReason === undefined && !(await this.isForeign(paused.frameId))) {
      if (paused.responseStatusCode !== undefined) return this.forbidSockets(paused, paused.responseStatusCode);
      const outgoing = { method: request.method, url: request.url, resourceType, body: bodyOf(request) };
      const ruling = answer?.isVouched(outgoing) ? 'read' : ruleOn(outgoing, permit, this.searches);
      if (answer && ruling === 'read' && resourceType === 'Document') answer.hasLeftPage = true;
      if (ruling === 'search') this.searches.add(endpointOf(request.url));
      else if (ruling !== 'read') {
        if (this.stopped.length < MAX_RECORDED && (!answer || answer.hasLeftPage)) {
          this.stopped.push({ ...outgoing, headers: request.headers, reason: ruling, ...this.filesOf(request) });
        }
        return void (await this.cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }));
      }
    }
    await this.cdp.send('Fetch.continueRequest', { requestId });
  }

  /** Chromium keeps a file's bytes out of a request that it shows, or else gives them as they are. */
  private filesOf(request: PausedRequest['request']): Partial<StoppedRequest> {
    const [only, another] = this.uploads;
    if (!only) return {};
    const boundary = boundaryOf(lowerCased(request.headers)['content-type']);
    if (boundary) {
      const [body, files] = withNamesOnly(bodyOf(request) ?? '', boundary, this.uploads);
      return { body, files };
    }
    const pieces = request.postDataEntries ?? (request.hasPostData && !request.postData ? [{}] : []);
    const size = pieces.reduce((sum, { bytes = '' }) => sum + Buffer.byteLength(bytes, 'base64'), 0);
    const isWhole = !another && pieces.length > 0 && (size === only.size || (size === 0 && pieces.length === 1));
    // The file's own type is no part of the recipe, and goes out with each call's file.
    const headers = Object.entries(request.headers).filter(
      ([name, value]) => !/^content-type$/i.test(name) || value !== only.mediaType,
    );
    return isWhole ? { body: undefined, headers: Object.fromEntries(headers), files: [{ file: only }] } : {};
  }

  /** WebSockets are not requests to Chromium, so each page and worker is told not to open any. */
  private async forbidSockets(paused: PausedRequest, responseCode: number): Promise<void> {
    const { requestId, resourceType, responseHeaders = [] } = paused;
    const answer = { requestId, responseCode, responseHeaders: [...responseHeaders, NO_SOCKETS] };
    const type = responseHeaders.find(({ name }) => name.toLowerCase() === 'content-type')?.value ?? 'html';
    const isPage = resourceType === 'Document' && /html|xml/i.test(type) && !isRedirect(responseCode);
    // A document's policy has been parsed by now, and is parsed again only for an answer that is given anew.
    const copy = isPage && (await copyOfBody(this.cdp, requestId, this.memory));
    if (!copy) return void (await this.cdp.send('Fetch.continueResponse', answer));
    const content = copy === 'excess' ? TOO_LARGE : { body: copy.toString('base64') };
    await this.cdp.send('Fetch.fulfillRequest', { ...answer, ...content });
  }

  /** Another context's page is not ours to judge. A frame whose owner cannot be told is. */
  private isForeign(frameId: string): Promise<boolean> {
    let answer = this.foreignFrames.get(frameId);
    if (!answer) {
      answer = this.cdp.send('Target.getTargetInfo', { targetId: frameId }).then(
        ({ targetInfo }) => targetInfo.type !== 'browser' && targetInfo.browserContextId !== this.contextId,
        () => false,
      );
      this.foreignFrames.set(frameId, answer);
    }
    return answer;
  }
}

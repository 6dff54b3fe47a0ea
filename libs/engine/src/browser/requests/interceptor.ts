import type { CDPSession, Page } from 'playwright-core';
import type { ToolError } from '#recipes';
import { isWithin, outsideOrigins, shownAddress } from '../../net/addresses.js';
import { challengeIn } from '../../net/http/challenge.js';
import { decodeText, isText } from '../../net/bodies/charset.js';
import { lowerCased } from '../../net/http/http-client.js';
import { type Limits, tooLarge } from '../../net/limits.js';
import { keptOut } from '../../net/manners.js';
import { isRedirect } from '../../net/redirects.js';
import { SentAway } from '../../net/http/sent-away.js';
import type { Access } from '../../net/types.js';
import { answerWithBlankImage, AskingAgain } from './asking-again.js';
import { copyOfBody } from './copy-body.js';
import { answerDigestPrompts } from './digest-prompts.js';
import { type Downloads, isFileAnswer } from './downloads.js';
import { MemoryWatch } from '../chromium/memory-watch.js';
import type { Pacer } from './pacer.js';
import { isStrayWrite } from './stray-writes.js';

export interface HeldAnswer {
  status: number;
  body: string;
}

export interface Challenge {
  description: string;
  request: PausedRequest['request'];
  isPage: boolean;
  isFrame: boolean;
}

export interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: {
    method: string;
    url: string;
    headers: Record<string, string>;
    hasPostData?: boolean;
    postData?: string;
    postDataEntries?: { bytes?: string }[];
  };
  redirectedRequestId?: string;
  responseErrorReason?: string;
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

const SCRIPTS_REQUESTS = ['XHR', 'Fetch', 'Ping'] as const;
const PACED = new Set(['Document', 'XHR', 'Fetch']);
/** A page breaks without these, and a site that minds haste may count them. */
const ASSETS = ['Script', 'Stylesheet'] as const;

export function isStream(contentType = ''): boolean {
  return /event-stream|x-mixed-replace|stream\+json/i.test(contentType);
}

/**
 * Stops a navigation outside the origins before it is sent, adds the session's headers hop by hop, and copies bodies
 * as bytes before the page can navigate away from them. Playwright's `route` would miss redirects and turn the cache off.
 */
export class Interceptor {
  /** Nothing has been done on the page since it was opened, so what it sends is its own doing. */
  isUntouched = true;
  downloads?: Downloads;
  private readonly answers = new Map<string, HeldAnswer[]>();
  private mainFrame = '';
  private bytes = 0;
  private memory?: MemoryWatch;
  private readonly askingAgain: AskingAgain;
  private stopsAssets = false;

  constructor(
    private readonly access: Access,
    private readonly limits: Limits,
    readonly pacer: Pacer,
    private readonly report: (failure: ToolError) => void,
    private readonly onChallenge: (challenge: Challenge) => void,
  ) {
    this.askingAgain = new AskingAgain(access, pacer, report);
  }

  async attach(page: Page, cdp: CDPSession): Promise<void> {
    this.memory = MemoryWatch.of(page);
    // A request whose page has gone can no longer be continued, and needs nothing.
    cdp.on('Fetch.requestPaused', (paused) => void this.handle(cdp, paused).catch(() => undefined));
    const { digest } = this.access.session ?? {};
    if (digest) answerDigestPrompts(cdp, this.access.site, digest);
    const [{ frameTree }] = await Promise.all([cdp.send('Page.getFrameTree'), this.enable(cdp)]);
    this.mainFrame = frameTree.frame.id;
  }

  private async enable(cdp: CDPSession): Promise<void> {
    const { origins, network } = this.access;
    this.stopsAssets = this.pacer.meetsThrottle;
    const own = origins.map((origin) => `${origin}/*`);
    const { digest, headers = {} } = this.access.session ?? {};
    const hasHeaders = Object.keys(headers).length > 0 || digest !== undefined;
    const stopsScripts =
      this.access.network.knownReads !== undefined || this.pacer.pacesScripts || 'allows' in this.access;
    const patterns = [
      { resourceType: 'Document' as const },
      { resourceType: 'Media' as const },
      ...(stopsScripts ? SCRIPTS_REQUESTS.map((resourceType) => ({ resourceType })) : []),
      ...(hasHeaders ? [{ urlPattern: `${this.access.site}/*` }] : []),
      ...(['Document', 'XHR', 'Fetch'] as const).map((type) => ({
        resourceType: type,
        requestStage: 'Response' as const,
      })),
      ...(this.stopsAssets ? own.map((urlPattern) => ({ urlPattern })) : []),
      ...(this.stopsAssets || network.answers ? own : []).flatMap((urlPattern) =>
        ASSETS.map((resourceType) => ({ urlPattern, resourceType, requestStage: 'Response' as const })),
      ),
    ];
    await cdp.send('Fetch.enable', { patterns, handleAuthRequests: digest !== undefined });
  }

  takeAnswer(method: string, url: string, requestBody?: string): HeldAnswer | undefined {
    const key = keyOf(method, url, requestBody);
    const answers = this.answers.get(key);
    if (answers?.length === 1) this.answers.delete(key);
    return answers?.shift();
  }

  private async handle(cdp: CDPSession, paused: PausedRequest): Promise<void> {
    const { requestId } = paused;
    const isAnswered = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
    if (isAnswered && this.isPage(paused)) this.pacer.endPage();
    if (paused.resourceType === 'Image' && this.pacer.isSlowed(new URL(paused.request.url)))
      return answerWithBlankImage(cdp, requestId);
    const mayPass = isAnswered
      ? isAsset(paused) || (!this.isChallenge(paused) && !this.isFile(paused) && (await this.copyBody(cdp, paused)))
      : this.maySend(paused) && (await this.hasTurn(paused));
    if (isAnswered && mayPass && (await this.isAskedAgain(cdp, paused))) return;
    if (!mayPass) await cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    else
      await cdp.send('Fetch.continueRequest', { requestId, headers: isAnswered ? undefined : this.headersOf(paused) });
  }

  private maySend({ resourceType, frameId, request, redirectedRequestId }: PausedRequest): boolean {
    if (resourceType === 'Media') return false;
    const url = new URL(request.url);
    const { knownReads } = this.access.network;
    const isPage = resourceType === 'Document' && frameId === this.mainFrame;
    if (this.access.allows) return this.access.allows({ url: request.url, body: request.postData, isPage });
    const isSitesDoing = redirectedRequestId !== undefined || this.isUntouched;
    if (isPage) this.isUntouched = true;
    const outgoing = { method: request.method, url: request.url, resourceType, body: request.postData };
    if (knownReads && isStrayWrite(outgoing, knownReads, this.isUntouched)) return false;
    if (isPage && isWithin(url, this.access.origins) && this.access.manners?.mayOpen(url) === false) {
      this.report(keptOut(url));
      return false;
    }
    if (!isPage || isWithin(url, this.access.origins)) return true;
    const { provider } = this.access.session ?? {};
    if (isSitesDoing && provider?.isNeededByPages && isWithin(url, provider.origins)) return true;
    this.report(isSitesDoing ? new SentAway(url, this.access) : outsideOrigins(url, this.access.origins));
    return false;
  }

  private async hasTurn(paused: PausedRequest): Promise<boolean> {
    if (!PACED.has(paused.resourceType) && !(this.stopsAssets && isAsset(paused))) return true;
    try {
      await this.pacer.awaitTurn(new URL(paused.request.url), this.isPage(paused));
      return true;
    } catch (refusal) {
      this.report(refusal as ToolError);
      return false;
    }
  }

  private async isAskedAgain(cdp: CDPSession, paused: PausedRequest): Promise<boolean> {
    const { requestId, request, responseStatusCode: status = 0 } = paused;
    const answers = this.answers.get(keyOf(request.method, request.url, request.postData)) ?? [];
    const held = answers.at(-1);
    // No script is sent as a page, so that one may be a notice.
    const page = isAsset(paused) && headerOf(paused, 'content-type')?.includes('html');
    const bytes = page && this.stopsAssets && (await copyOfBody(cdp, requestId, this.memory));
    const text = Buffer.isBuffer(bytes) ? bytes.toString() : held?.body;
    const answered = { requestId, request, status, retryAfter: headerOf(paused, 'retry-after'), text };
    const again = this.askingAgain.judge(answered);
    if (!again) return false;
    if (held) answers.splice(answers.indexOf(held), 1);
    if (!this.stopsAssets) void this.enable(cdp).catch(() => undefined);
    await again(cdp);
    return true;
  }

  /** The page never gets one, so no script sets about solving it. */
  private isChallenge(paused: PausedRequest): boolean {
    const { request, resourceType, responseStatusCode = 0 } = paused;
    const description = challengeIn(responseStatusCode, (name) => headerOf(paused, name));
    if (!description) return false;
    const isPage = this.isPage(paused);
    this.onChallenge({ description, request, isPage, isFrame: !isPage && resourceType === 'Document' });
    return true;
  }

  private isFile(paused: PausedRequest): boolean {
    const { resourceType, responseStatusCode: status, request } = paused;
    if (!this.downloads || resourceType !== 'Document') return false;
    const disposition = headerOf(paused, 'content-disposition');
    if (!isFileAnswer(status, this.isPage(paused) ? headerOf(paused, 'content-type') : undefined, disposition))
      return false;
    this.downloads.noteServed(request.url);
    return true;
  }

  private isPage({ resourceType, frameId }: PausedRequest): boolean {
    return resourceType === 'Document' && frameId === this.mainFrame;
  }

  private headersOf({ request }: PausedRequest): { name: string; value: string }[] | undefined {
    const { session, site } = this.access;
    if (!session || Object.keys(session.headers).length === 0 || new URL(request.url).origin !== site) return undefined;
    const headers = { ...lowerCased(session.headers), ...lowerCased(request.headers) };
    return Object.entries(headers).map(([name, value]) => ({ name, value }));
  }

  private async copyBody(cdp: CDPSession, paused: PausedRequest): Promise<boolean> {
    const { requestId, request, responseStatusCode: status } = paused;
    const type = headerOf(paused, 'content-type');
    const isForeignFrame = paused.resourceType === 'Document' && !isWithin(new URL(request.url), this.access.origins);
    if (
      status === undefined ||
      isRedirect(status) ||
      (isForeignFrame && !this.isPage(paused)) ||
      !isText(type) ||
      isStream(type)
    )
      return true;
    if (!this.fits(request.url, Number(headerOf(paused, 'content-length') ?? 0))) return false;

    const bytes = await copyOfBody(cdp, requestId, this.memory);
    if (!bytes) return true;
    if (bytes === 'excess') return this.fits(request.url, Infinity);
    if (!this.fits(request.url, bytes.length)) return false;
    this.bytes += bytes.length;
    const key = keyOf(request.method, request.url, request.postData);
    this.answers.set(key, [...(this.answers.get(key) ?? []), { status, body: decodeText(bytes, type) }]);
    return true;
  }

  private fits(url: string, size: number): boolean {
    const { responseBytes, runBytes } = this.limits;
    if (size > responseBytes) this.report(tooLarge(`the response of ${shownAddress(url)}`, responseBytes));
    else if (this.bytes + size > runBytes) this.report(tooLarge("the sum of the tab's responses", runBytes));
    else return true;
    return false;
  }
}

function isAsset({ resourceType }: PausedRequest): boolean {
  return ASSETS.some((type) => type === resourceType);
}

function headerOf({ responseHeaders = [] }: PausedRequest, wanted: string): string | undefined {
  return responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
}

function keyOf(method: string, url: string, body = ''): string {
  return `${method} ${url} ${body}`;
}

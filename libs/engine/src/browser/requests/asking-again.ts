import type { CDPSession } from 'playwright-core';
import type { ToolError } from '#recipes';
import { isWithin } from '../../net/addresses.js';
import { lowerCased } from '../../net/http/http-client.js';
import { stillTooQuick } from '../../net/pacing/throttle.js';
import type { Access } from '../../net/types.js';
import type { Pacer } from './pacer.js';

/** Marks the redirect by which a request is sent again. */
export const ASKED_AGAIN = 'x-tooldrop-asked-again';

const BLANK_IMAGE = 'R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7';

export interface Answered {
  requestId: string;
  request: { method: string; url: string; headers: Record<string, string>; postData?: string };
  status: number;
  retryAfter?: string;
  text?: string;
}

/** Keeps "too quickly" from the page: after a pause, the request is redirected to itself. */
export class AskingAgain {
  private readonly tries = new Map<string, number>();

  constructor(
    private readonly access: Access,
    private readonly pacer: Pacer,
    private readonly report: (failure: ToolError) => void,
  ) {}

  /** For an answer that must not reach the page, gives the way to ask again. */
  judge(answered: Answered): ((cdp: CDPSession) => Promise<void>) | undefined {
    const { request, status, retryAfter, text } = answered;
    const { origins, network } = this.access;
    const url = new URL(request.url);
    if (!isWithin(url, origins)) return undefined;
    const tries = this.tries.get(request.url) ?? 0;
    this.tries.delete(request.url);
    const haste = this.pacer.noteAnswer(url, { status, retryAfter, text, tries });
    const { pauseMs } = haste ?? {};
    if (!haste) {
      const sent = { method: 'GET', url, headers: lowerCased(request.headers) };
      if (status === 200 && text && request.method === 'GET') network.answers?.note(sent, text, this.access);
      return undefined;
    }
    // Outside a build's study it may be a sign-in, which a second try could lock.
    if (pauseMs === undefined || (request.method !== 'GET' && !network.answers)) {
      if (status === 200) this.report(stillTooQuick(url));
      return undefined;
    }
    this.tries.set(request.url, tries + 1);
    return (cdp) => this.pacer.waitOut(pauseMs).then(() => this.redirect(cdp, answered));
  }

  private async redirect(cdp: CDPSession, { requestId, request }: Answered): Promise<void> {
    const redirect = {
      location: request.url,
      'cache-control': 'no-store',
      'access-control-allow-origin': lowerCased(request.headers).origin ?? '*',
      'access-control-allow-credentials': 'true',
      [ASKED_AGAIN]: '1',
    };
    const responseHeaders = Object.entries(redirect).map(([name, value]) => ({ name, value }));
    await cdp.send('Fetch.fulfillRequest', { requestId, responseCode: 307, responseHeaders, body: '' });
  }
}

/** Images would use up the few requests that a slow site allows. A failed one could make the page change its address. */
export async function answerWithBlankImage(cdp: CDPSession, requestId: string): Promise<void> {
  const responseHeaders = [{ name: 'content-type', value: 'image/gif' }];
  await cdp.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: BLANK_IMAGE });
}

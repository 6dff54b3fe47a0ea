import { escapeTemplate, type Page } from '#recipes';
import type { Exchange } from '../net/types.js';
import type { Capture, Moment } from './types.js';

/** An answer that was fetched without the browser, as if a page had asked for it. */
export function exchangeOf(url: string, page: Page, requestHeaders: Record<string, string> = {}): Exchange {
  const { status, headers: responseHeaders, text: body } = page;
  return { kind: 'data', method: 'GET', url, requestHeaders, sentAt: Date.now(), status, responseHeaders, body };
}

/** The capture with a last step to the export that has its rows. */
export function endingAt(exported: Exchange, capture: Capture = { moments: [] }): Capture {
  const { url } = exported;
  const action = { op: 'goto', url: escapeTemplate(url) } as const;
  const last: Moment = { action, exchanges: [exported], url, html: '', charset: 'utf-8', isExport: true };
  return { ...capture, moments: [...capture.moments, last] };
}

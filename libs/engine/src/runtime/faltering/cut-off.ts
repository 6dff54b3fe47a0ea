import type { Page, ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { Spoiled } from '../failures.js';
import type { Usual } from '../doubts.js';

type Served = Pick<Page, 'url' | 'text' | 'headers'> & Partial<Pick<Page, 'format'>>;

const DOCUMENT_START = /^\s*<(?:!doctype\s+html|html[\s>])/i;
const DOCUMENT_END = /<\/(?:html|body)\s*>/i;
const END_LOOKED_AT = 2000;
/** Elements whose end tag HTML does not let a page leave out. */
const CLOSED_TAG = /<(\/?)(?:table|[uod]l|div|main|section|article|script|rss|feed)(?=[\s>])/gi;

export function isDocument(text: string): boolean {
  return DOCUMENT_START.test(text.slice(0, END_LOOKED_AT));
}

/** A CSV file's last line break stands for them. */
function hasClosingTags({ text, format }: Served): boolean {
  return format === 'csv' ? /[\r\n]/.test(text.slice(-1)) : DOCUMENT_END.test(text.slice(-END_LOOKED_AT));
}

/** Only the closing of the connection ended it, so the transport cannot tell whether it is whole. */
function isUnframed({ headers }: Served): boolean {
  return !('content-length' in headers || 'transfer-encoding' in headers || 'content-encoding' in headers);
}

function stopsInsideMarkup(text: string): boolean {
  let open = 0;
  for (const [, slash] of text.matchAll(CLOSED_TAG)) open += slash ? -1 : 1;
  return open > 0 || text.lastIndexOf('<') > text.lastIndexOf('>');
}

/** Many pages are sloppy, so open elements count only with a second sign: no length, or a site that closes its pages. */
export function isCutOff(page: Served, { closesPages }: Usual = {}): boolean {
  const { text } = page;
  if (page.format === 'csv') return closesPages === true && text !== '' && !hasClosingTags(page);
  const signs = Number(isUnframed(page)) + Number(closesPages === true && isDocument(text));
  if (signs === 0 || !/^\s*</.test(text) || hasClosingTags(page) || DOCUMENT_END.test(text)) return false;
  return signs === 2 || stopsInsideMarkup(text);
}

/**
 * Throws for an answer that is cut off. `usual` is given for a page of the call's own list, and learns from it. A site
 * may stop its page where it has no rows, so such a page is left to the check of the empty state.
 */
export function checkWhole(page: Served, usual: Usual | undefined, hasRows: () => boolean): void {
  if (usual && !usual.closesPages && hasClosingTags(page)) usual.closesPages = true;
  if (isCutOff(page, usual) && (isUnframed(page) || hasRows())) throw cutOff(page);
}

/** A CSV file may break off between two rows, and has no end to miss. Only a second copy can show that it is whole. */
export async function confirmed(page: Page, askAgain: () => Promise<Page>): Promise<Page> {
  if (!isUnframed(page) || page.status !== 200 || page.format !== 'csv') return page;
  if ((await askAgain()).text.length !== page.text.length) throw cutOff(page);
  return page;
}

export function cutOff({ url }: Served): ToolError {
  return new Spoiled('site_unavailable', `${shownAddress(url)} is cut off before its end`);
}

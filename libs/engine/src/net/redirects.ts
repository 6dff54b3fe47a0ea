import { parseAddress } from './addresses.js';

export interface HttpRequest {
  method: string;
  url: URL;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: string;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Any other header of a recipe may be a credential. */
const HARMLESS_HEADERS = new Set(['accept', 'accept-language', 'content-type', 'user-agent']);

export function isRedirect(status: number): boolean {
  return REDIRECTS.has(status);
}

/** The headers that may go along to an address which the site chose. */
export function headersFor(url: URL, from: HttpRequest, hasBody: boolean): Record<string, string> {
  const isSameOrigin = url.origin === from.url.origin;
  const kept = Object.entries(from.headers).filter(
    ([name]) => (isSameOrigin || HARMLESS_HEADERS.has(name)) && (hasBody || name !== 'content-type'),
  );
  return Object.fromEntries(kept);
}

/** The request that a browser would send next. */
export function redirected(request: HttpRequest, status: number, location: string): HttpRequest {
  // Header bytes arrive as Latin-1; browsers send them on as they are.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const url = parseAddress(escaped, request.url);
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
  const headers = headersFor(url, request, !becomesGet);
  return becomesGet ? { method: 'GET', url, headers } : { ...request, url, headers };
}

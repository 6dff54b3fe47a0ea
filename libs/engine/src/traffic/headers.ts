import { percentDecoded } from '#recipes';

export type Header = readonly [name: string, value: string];

/** These describe one connection or the browser's cache, and would spoil the request if it were sent again. */
const NOT_REPEATABLE =
  /^(host|connection|keep-alive|proxy-.*|te|content-length|transfer-encoding|accept-encoding|if-none-match|if-modified-since)$/;
const SEPARATORS = new Map([
  ['cookie', '; '],
  ['set-cookie', '\n'],
]);

/** Lower-case names, without HTTP/2's pseudo-headers; the values of a repeated name are joined. */
export function headerRecord(headers: readonly Header[]): Record<string, string> {
  const joined = new Map<string, string>();
  for (const [written, value] of headers) {
    const name = written.trim().toLowerCase();
    if (name === '' || name.startsWith(':')) continue;
    const before = joined.get(name);
    joined.set(name, before === undefined ? value : before + (SEPARATORS.get(name) ?? ', ') + value);
  }
  return Object.fromEntries(joined);
}

export function basicAuthorization(userAndPassword: string): string {
  return `Basic ${Buffer.from(userAndPassword).toString('base64')}`;
}

/** A request's address and headers, with the address's user and password moved to where they are sent. */
export function requestHead(
  address: URL,
  headers: readonly Header[],
): { url: string; requestHeaders: Record<string, string> } {
  const repeatable = headers.filter(([name]) => !NOT_REPEATABLE.test(name.toLowerCase()));
  const requestHeaders = headerRecord(repeatable);
  const url = new URL(address);
  if (url.username || url.password) {
    requestHeaders.authorization ??= basicAuthorization(percentDecoded(`${url.username}:${url.password}`));
    url.username = url.password = '';
  }
  return { url: url.href, requestHeaders };
}

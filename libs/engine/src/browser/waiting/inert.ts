import type { Exchange } from '../../net/types.js';

/** Whatever could run a script or load another document. It also matches some plain text, which only costs a wait. */
const MAY_ACT = /<(\w+:)?(script|i?frame|object|embed)|[\s"'/]on\w+\s*=|javascript:|http-equiv\s*=\s*["']?\s*refresh/i;

const known = new WeakMap<Exchange, boolean>();

/** A document that cannot change by itself once it has loaded. It is judged as served, since a script may remove itself. */
export function isInert(document: Exchange): boolean {
  const { body, responseHeaders } = document;
  if (body === '' || !responseHeaders['content-type']?.startsWith('text/html') || responseHeaders.refresh) return false;
  if (!known.has(document)) known.set(document, !MAY_ACT.test(body));
  return known.get(document)!;
}

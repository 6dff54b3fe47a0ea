import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer/sniffer';

/** Enough for a byte order mark, or for `<?x` in UTF-16. */
const MARK_BYTES = 6;

export function isText(contentType = ''): boolean {
  return contentType === '' || /^text\/|json|xml|javascript|urlencoded|graphql/i.test(contentType);
}

/** As a browser does it: by the byte order mark, the header, then XML's declaration or a `meta` tag. */
export function decodeText(bytes: Buffer, contentType = ''): string {
  // Data may quote a meta tag, and some servers send JSON as text/html.
  const start = bytes.toString('latin1', 0, 100);
  const isHtml = /^$|html/i.test(contentType) && !/^\s*[[{]/.test(start);
  const encoding = getEncoding(bytes, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1],
    maxBytes: isHtml ? undefined : (/^<\?xml[^>]*/.exec(start)?.[0].length ?? MARK_BYTES),
    // Either alone would garble some answers without a label, and no error would tell.
    defaultEncoding: isUtf8(bytes) ? 'utf-8' : 'windows-1252',
  });
  return legacyHookDecode(bytes, encoding);
}

import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer/sniffer';

const BYTE_ORDER_MARK_BYTES = 3;

export function isText(contentType = ''): boolean {
  return contentType === '' || /^text\/|json|xml|javascript|urlencoded|graphql/i.test(contentType);
}

/** As a browser does it: by the byte order mark, the header, then XML's declaration or a `meta` tag. */
export function decodeText(bytes: Buffer, contentType = ''): string {
  // Data may quote a meta tag, and some servers send JSON as text/html.
  const isMarkup = /^$|html|xml/i.test(contentType) && !/^\s*[[{]/.test(bytes.toString('latin1', 0, 64));
  const encoding = getEncoding(bytes, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1],
    maxBytes: isMarkup ? undefined : BYTE_ORDER_MARK_BYTES,
    defaultEncoding: isUtf8(bytes) ? 'utf-8' : 'windows-1252',
  });
  return legacyHookDecode(bytes, encoding);
}

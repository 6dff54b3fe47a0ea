import { isUtf8 } from 'node:buffer';
import sniff from 'html-encoding-sniffer';
import iconv from 'iconv-lite';

const UNLABELLED = 'unlabelled';
/** The usual header. Only a byte order mark overrules it. */
const SAYS_UTF_8 = /^[\w/+.-]+; ?charset=utf-8$/i;
/** A declaration that can be read byte by byte is not in UTF-16, whatever it says. */
const XML_ENCODING = /^<\?xml[^>]*encoding=["'](?!utf-16)([\w.:-]+)/i;

export function isText(contentType = ''): boolean {
  return contentType === '' || /^text\/|json|xml|javascript|urlencoded|graphql/i.test(contentType);
}

/** By the byte order mark, the header, then XML's declaration or a `meta` tag. Without any, valid UTF-8 is UTF-8 and the rest windows-1252. */
export function decodeText(bytes: Buffer, contentType = ''): string {
  if (SAYS_UTF_8.test(contentType) && (bytes[0] ?? 0) < 0x80) return bytes.toString();
  const label =
    /charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1] ?? XML_ENCODING.exec(bytes.toString('latin1', 0, 100))?.[1];
  // JSON may quote a meta tag, and some servers send it as text/html.
  const isHtml = /^$|html/i.test(contentType) && !/^\s*[[{]/.test(bytes.toString('latin1', 0, 64));
  let encoding = sniff(bytes, { xml: !isHtml, transportLayerEncodingLabel: label, defaultEncoding: UNLABELLED });
  if (encoding === UNLABELLED) encoding = isUtf8(bytes) ? 'UTF-8' : 'windows-1252';
  if (encoding === 'UTF-8') return bytes.toString('utf8', hasUtf8Mark(bytes) ? 3 : 0);
  return iconv.encodingExists(encoding) ? iconv.decode(bytes, encoding) : decodeRare(bytes, encoding);
}

function hasUtf8Mark(bytes: Buffer): boolean {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
}

/** ISO-2022-JP and a few others that iconv-lite lacks. */
function decodeRare(bytes: Buffer, encoding: string): string {
  try {
    return new TextDecoder(encoding).decode(bytes);
  } catch {
    return iconv.decode(bytes, 'windows-1252');
  }
}

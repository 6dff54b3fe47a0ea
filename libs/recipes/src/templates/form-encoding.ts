import iconv from 'iconv-lite';
import { ToolError } from '../errors.js';
import { memoize } from '../memoize.js';
import { show } from '../values.js';

const UTF_8 = 'utf-8';
const NEEDS_NO_ENCODING = /^[\w*.-]*$/;

/** The encoding that a browser sends forms in for this label: `latin1` means windows-1252, and UTF-16 means UTF-8. */
export const formEncodingOf = memoize((charset): string => {
  let encoding: string;
  try {
    encoding = new TextDecoder(charset).encoding;
  } catch {
    encoding = charset;
  }
  if (!iconv.encodingExists(encoding)) throw new ToolError('invalid_recipe', `unknown charset ${show(charset)}`);
  return encoding.startsWith('utf-16') ? UTF_8 : encoding;
}, 100);

export function encodeForm(pairs: readonly (readonly [string, string])[], charset = UTF_8): string {
  return pairs.map(([name, value]) => `${encodeFormText(name, charset)}=${encodeFormText(value, charset)}`).join('&');
}

export function encodeFormText(text: string, charset = UTF_8): string {
  const encoding = formEncodingOf(charset);
  if (NEEDS_NO_ENCODING.test(text)) return text;
  if (encoding === UTF_8) return new URLSearchParams([['', text]]).toString().slice(1);
  const encodable = text
    .replace(/\p{Cs}/gu, '\ufffd')
    .replace(/\P{ASCII}/gu, (char) => (canEncode(char, encoding) ? char : `&#${char.codePointAt(0)};`));
  return iconv
    .encode(encodable, encoding)
    .toString('latin1')
    .replace(/[^\w*.-]/g, (byte) =>
      byte === ' ' ? '+' : `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
    );
}

function canEncode(char: string, encoding: string): boolean {
  return char !== '\ufffd' && iconv.decode(iconv.encode(char, encoding), encoding) === char;
}

export function decodeForm(text: string, charset = UTF_8): [string, string][] {
  const encoding = formEncodingOf(charset);
  // A byte of a wide character may stand unescaped, so each run of ASCII is decoded as a whole.
  const decode = (piece: string): string =>
    piece.replaceAll('+', ' ').replace(/\p{ASCII}+/gu, (run) => {
      const bytes = run.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
      return iconv.decode(Buffer.from(bytes, 'latin1'), encoding, { stripBOM: false });
    });
  return text
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [name = '', ...value] = pair.split('=');
      return [decode(name), decode(value.join('='))];
    });
}

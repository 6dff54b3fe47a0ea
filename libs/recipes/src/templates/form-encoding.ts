import { isomorphicEncode, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { ToolError } from '../errors.js';
import { memoize } from '../memoize.js';
import { show } from '../values.js';

const UTF_8 = 'utf-8';
const NEEDS_NO_ENCODING = /^[\w*.-]*$/;
const ESCAPED = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

/** The encoding that a browser sends forms in for this label: `latin1` means windows-1252, and UTF-16 means UTF-8. */
export const formEncodingOf = memoize((charset): string => {
  const encoding = normalizeEncoding(charset);
  if (!encoding) throw new ToolError('invalid_recipe', `unknown charset ${show(charset)}`);
  return /^(utf-16|replacement)/.test(encoding) ? UTF_8 : encoding;
}, 100);

export function encodeForm(pairs: readonly (readonly [string, string])[], charset = UTF_8): string {
  return pairs.map(([name, value]) => `${encodeFormText(name, charset)}=${encodeFormText(value, charset)}`).join('&');
}

export function encodeFormText(text: string, charset = UTF_8): string {
  const encoding = formEncodingOf(charset);
  return NEEDS_NO_ENCODING.test(text) ? text : percentEncodeAfterEncoding(encoding, text, ESCAPED, true);
}

export function decodeForm(text: string, charset = UTF_8): [string, string][] {
  const decoder = new TextDecoder(formEncodingOf(charset), { ignoreBOM: true });
  // A byte of a wide character may stand unescaped, so each run of ASCII is decoded as a whole.
  const decode = (piece: string): string =>
    piece.replaceAll('+', ' ').replace(/\p{ASCII}+/gu, (run) => {
      const bytes = run.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
      return decoder.decode(isomorphicEncode(bytes));
    });
  return text
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [name = '', ...value] = pair.split('=');
      return [decode(name), decode(value.join('='))];
    });
}

import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { BadRequestException } from '@nestjs/common';
import { memoize, messageOf } from '#recipes';

export const MAX_BODY_DEPTH = 64;
/** `{},` takes three bytes, and twenty times as many in memory. */
export const MAX_BODY_VALUES = 2_000_000;
const NUMBER = /[-+.\deE]+/y;
const LONG_INTEGER = /^-?\d{16,}$/;

const decoderOf = memoize((encoding) => new TextDecoder(encoding, { fatal: true }));

/** Reads a body as editors and shells save JSON: UTF-8 with or without a byte order mark, or UTF-16 with one. */
export function parseJsonBody(bytes: Uint8Array): unknown {
  const text = decode(bytes);
  if (text.trim() === '') return undefined;
  const exact = scan(text);
  try {
    // The text as it was sent goes first, so that an error tells the right place.
    const value: unknown = JSON.parse(text);
    return exact === text ? value : JSON.parse(exact);
  } catch (error) {
    return refuse(`is not valid JSON: ${messageOf(error)}`);
  }
}

function decode(bytes: Uint8Array): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return decoderOf(encoding).decode(bytes);
  } catch {
    return refuse(`is not valid ${encoding.toUpperCase()}`);
  }
}

/**
 * Checks depth and size on the text, before anything recursive sees the value. Gives the text with quotes around each
 * integer whose digits a number would change: rounded, an id would name another record.
 */
function scan(text: string): string {
  let [depth, values, copied, exact] = [0, 0, 0, ''];
  let isInString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === '\\' ? 1 : 0;
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[' || character === ',') {
      if (character !== ',' && ++depth > MAX_BODY_DEPTH) refuse(`is nested more than ${MAX_BODY_DEPTH} levels deep`);
      if (++values > MAX_BODY_VALUES) refuse(`has more than ${MAX_BODY_VALUES} values`);
    } else if (character === '-' || (character >= '0' && character <= '9')) {
      NUMBER.lastIndex = index;
      const written = NUMBER.exec(text)![0];
      if (wouldChange(written)) {
        exact += `${text.slice(copied, index)}"${written}"`;
        copied = index + written.length;
      }
      index += written.length - 1;
    }
  }
  return copied === 0 ? text : exact + text.slice(copied);
}

function wouldChange(written: string): boolean {
  if (LONG_INTEGER.test(written)) return String(Number(written)) !== written;
  return Math.abs(Number(written)) === Infinity ? refuse('has a number that is too large') : false;
}

function refuse(fault: string): never {
  throw new BadRequestException(`The body ${fault}.`);
}

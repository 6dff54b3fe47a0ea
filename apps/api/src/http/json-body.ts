import { BadRequestException } from '@nestjs/common';
import { messageOf } from '#recipes';

export const MAX_BODY_DEPTH = 64;

/** Reads a body as editors and shells save JSON: UTF-8 with or without a byte order mark, or UTF-16 with one. */
export function parseJsonBody(bytes: Uint8Array): unknown {
  const text = decode(bytes);
  if (text.trim() === '') return undefined;
  if (isTooDeep(text)) throw new BadRequestException(`The body is nested more than ${MAX_BODY_DEPTH} levels deep.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new BadRequestException(`The body is not valid JSON: ${messageOf(error)}.`);
  }
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  let encoding = 'utf-8';
  if (first === 0xff && second === 0xfe) encoding = 'utf-16le';
  if (first === 0xfe && second === 0xff) encoding = 'utf-16be';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new BadRequestException(`The body is not valid ${encoding.toUpperCase()}.`);
  }
}

/** Checked on the text, before anything recursive sees the value. */
function isTooDeep(text: string): boolean {
  let depth = 0;
  let isInString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += character === '\\' ? 1 : 0;
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > MAX_BODY_DEPTH) return true;
  }
  return false;
}

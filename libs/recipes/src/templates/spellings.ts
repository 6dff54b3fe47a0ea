import { ToolError } from '../errors.js';
import type { Json } from '../types.js';
import { collapse } from '../values.js';
import { ofText, type ValueFilter } from './value-filters.js';

const base64 = (text: string): string =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));

/** The filters by which sites rewrite an input. */
export const SPELLINGS: Record<string, (text: string) => string> = {
  trim: (text) => text.trim(),
  collapse,
  lower: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  unaccented: (text) => text.normalize('NFD').replace(/[\u0300-\u036f]/g, ''),
  ascii: (text) => text.replace(/\P{ASCII}/gu, ' '),
  words: (text) => text.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim(),
  unsigned: (text) => collapse(text.replaceAll('-', ' ').replace(/[^\p{L}\p{M}\p{N}\s_]/gu, '')),
  hyphens: (text) => text.replaceAll(' ', '-'),
  underscores: (text) => text.replaceAll(' ', '_'),
  pluses: (text) => text.replaceAll(' ', '+'),
  joined: (text) => text.replaceAll(' ', ''),
  base64,
  base64url: (text) => base64(text).replaceAll('+', '-').replaceAll('/', '_').replace(/=+$/, ''),
};

/** An input has something of which it is not known how the site rewrites it. Only the site's own page can tell. */
export class UnprovedSpelling extends ToolError {
  constructor(what: string) {
    super('invalid_input', `An input has ${what}, and it is not known how the site writes that in its request`);
  }

  static isBehind(error: unknown): boolean {
    return error instanceof UnprovedSpelling || (error instanceof ToolError && UnprovedSpelling.isBehind(error.cause));
  }
}

/** Lets a text pass that has only ASCII letters, digits and these characters, and no space but single ones inside. */
export function provedFor(characters: Json): ValueFilter {
  if (typeof characters !== 'string') throw new ToolError('invalid_recipe', 'it takes a text in double quotes');
  const known = new Set(characters);
  return ofText((text) => {
    if (/^ | $| {2}/.test(text)) throw new UnprovedSpelling('a space at its edge or beside another');
    const other = [...text].find((character) => !/[a-z\d]/i.test(character) && !known.has(character));
    if (other !== undefined) throw new UnprovedSpelling(JSON.stringify(other));
    return text;
  });
}

import { ToolError } from '../errors.js';
import type { Json } from '../types.js';

export const MAX_JSON_DEPTH = 256;
/** `{},` takes three bytes, and twenty times as many in memory. */
export const MAX_JSON_VALUES = 2_000_000;

/** What sites put before JSON to keep it from being run as a script. */
const GUARD = /^\s*(?:\)\]\}'?,?|while ?\((?:1|true)\);|for ?\(;;\);|\{\} ?&&|\/\*\*\/)?\s*/;
const NUMBER = /[-+.\deE]+/y;
const SHORTEST_UNSAFE_INTEGER = 16;
const MANY_DIGITS = new RegExp(`\\d{${SHORTEST_UNSAFE_INTEGER}}`);

/** Parses a response. Integers that a number cannot hold become strings, so that ids keep their digits. */
export function parseJson(text: string): Json {
  const body = text.replace(GUARD, '');
  const { exact, end } = isPlain(body) ? { exact: '', end: 0 } : scanValue(body, 0);
  try {
    return JSON.parse(exact + body.slice(end)) as Json;
  } catch {
    // The parser's own message quotes the text, which may hold secrets.
    const found = body === '' ? 'nothing' : body.startsWith('<') ? 'markup' : 'text that is not valid JSON';
    throw new ToolError('recipe_failed', `expected JSON, found ${found}`);
  }
}

/** The object, array or string that starts at `start`, whatever follows it. */
export function parseJsonAt(text: string, start: number): Json | undefined {
  if (!/["[{]/.test(text.charAt(start))) return undefined;
  const { exact } = scanValue(text, start);
  try {
    return JSON.parse(exact) as Json;
  } catch {
    return undefined;
  }
}

/** Too small to be past a limit, and without a long integer: most answers, which then need no scan. */
function isPlain(text: string): boolean {
  if (text.length > MAX_JSON_VALUES) return false;
  let containers = 0;
  for (const opening of '[{') {
    for (let at = text.indexOf(opening); at >= 0; at = text.indexOf(opening, at + 1)) {
      if (++containers > MAX_JSON_DEPTH) return false;
    }
  }
  return !MANY_DIGITS.test(text);
}

/** Finds the end of the first value, checks its depth and size, and puts its unsafe integers in quotes. */
function scanValue(text: string, start: number): { exact: string; end: number } {
  let exact = '';
  let copied = start;
  let at = start;
  let depth = 0;
  let values = 0;
  do {
    const char = text.charAt(at);
    if (char === '"') {
      at = endOfString(text, at);
    } else if (char === '-' || (char >= '0' && char <= '9')) {
      NUMBER.lastIndex = at;
      NUMBER.test(text);
      const end = NUMBER.lastIndex;
      if (end - at >= SHORTEST_UNSAFE_INTEGER && isUnsafeInteger(text.slice(at, end))) {
        exact += `${text.slice(copied, at)}"${text.slice(at, end)}"`;
        copied = end;
      }
      at = end;
    } else {
      if (char === '{' || char === '[') depth++;
      else if (char === '}' || char === ']') depth--;
      if ((char === ',' || char === '{' || char === '[') && ++values > MAX_JSON_VALUES) {
        throw new ToolError('limit_exceeded', `the JSON has more than ${MAX_JSON_VALUES} values`);
      }
      if (depth > MAX_JSON_DEPTH) {
        throw new ToolError('limit_exceeded', `the JSON is nested more than ${MAX_JSON_DEPTH} levels deep`);
      }
      at++;
    }
  } while (depth > 0 && at < text.length);
  return { exact: exact + text.slice(copied, at), end: at };
}

function isUnsafeInteger(digits: string): boolean {
  return /^-?[1-9]\d*$/.test(digits) && !Number.isSafeInteger(Number(digits));
}

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

import { isObject, type Json } from '#recipes';
import type { Session } from '../net/types.js';
import { type Redact, redactor, tokensOf } from '../session/redact.js';

const HIDDEN = '•••';

/** A compact view cuts long values short. This much of a secret's start is taken for the secret. */
const TELLING_LENGTH = 8;

/** A session's part of this length is no language or colour scheme, whatever its name. */
const MIN_OPAQUE_LENGTH = 16;

const WORD = /[\w+=-]{24,}/g;

/** Stricter than for a log: a question may leave the machine, and loses nothing by a hidden value. */
export function questionRedactor(secrets: readonly (string | undefined)[], session?: Session): Redact {
  const known = [...secrets, ...(session ? partsOf(session) : [])].filter((secret): secret is string => !!secret);
  const hideWhole = redactor(known);
  const spellings = [...new Set(known.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]))];
  return (text) => spellings.reduce(hideStarts, hideWhole(text));
}

/** For what a model may read. Rows keep such words, since a hash or an id is often the very value that is asked about. */
export function withoutRandomWords(text: string): string {
  return text.replace(WORD, (word) => (looksRandom(word) ? HIDDEN : word));
}

/** Hides secrets in every text of a value. A number that is one, such as a PIN, becomes a text. */
export function hideIn<T extends Json>(value: T, hide: Redact): T {
  const hidden = (part: Json): Json => {
    if (typeof part === 'string') return hide(part);
    if (typeof part === 'number') return hide(String(part)) === String(part) ? part : HIDDEN;
    if (Array.isArray(part)) return part.map(hidden);
    if (!isObject(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([name, member]) => [name, hidden(member)]));
  };
  return hidden(value) as T;
}

function partsOf(session: Session): string[] {
  const { cookies, values, headers } = session;
  const parts = [...cookies.map(({ value }) => value), ...Object.values(values), ...Object.values(headers)];
  return [...tokensOf(session), ...parts.filter(({ length }) => length >= MIN_OPAQUE_LENGTH)];
}

function hideStarts(text: string, secret: string): string {
  if (secret.length <= TELLING_LENGTH) return text;
  const [before = '', ...rests] = text.split(secret.slice(0, TELLING_LENGTH));
  const afterSecret = (rest: string): string => {
    let length = 0;
    while (length < rest.length && rest[length] === secret[TELLING_LENGTH + length]) length++;
    return rest.slice(length);
  };
  return [before, ...rests.map(afterSecret)].join(HIDDEN);
}

/** A token that only the page knows, such as an API key that it shows. Slugs and names seldom mix letters and digits. */
function looksRandom(word: string): boolean {
  return (word.match(/[a-z]\d|\d[a-z]/gi) ?? []).length >= 3;
}

import { ToolError } from '#recipes';
import { SESSION_SECRETS } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import { MIN_TOKEN_LENGTH, storedTokens } from '../net/credentials/stored-tokens.js';
import type { Session } from '../net/types.js';

export type Redact = (text: string) => string;

/** Hides secrets in a text, also where an address or JSON has escaped them. */
export function redactor(secrets: readonly (string | undefined)[]): Redact {
  const spellings = [...new Set(secrets.flatMap((secret) => (secret ? spellingsOf(secret) : [])))];
  spellings.sort((a, b) => b.length - a.length);
  return (text) => spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '•••'), text);
}

/** The same failure without secrets, and without its cause: Playwright's call logs echo what was typed. */
export function redactError(error: unknown, redact: Redact): Error {
  if (!(error instanceof Error)) return new Error(redact(String(error)));
  const message = redact(error.message);
  const copy = error instanceof ToolError ? reworded(error, message) : new Error(message);
  copy.stack = error.stack && redact(error.stack);
  return copy;
}

/** Of the same class, whose own constructor may take other arguments. */
function reworded(error: ToolError, message: string): ToolError {
  const { code, retryAfter, remedy, readings } = error;
  const copy = new ToolError(code, message, { retryAfter, remedy, readings });
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(error) as object) as ToolError;
}

/** The parts of a session that are surely secret. The rest can be as harmless as a language or an id in an address. */
export function tokensOf({ cookies, values, headers }: Session): string[] {
  const parts = [
    ...cookies.map(({ name, value }) => [name, value] as const),
    ...Object.entries(values),
    ...Object.entries(headers),
  ];
  const named = parts.filter(([name]) => containing(SESSION_SECRETS).test(name));
  return [...named, ...storedTokens(values)]
    .map(([, value]) => value.replace(/^(bearer|basic|token) /i, ''))
    .filter((value) => value.length >= MIN_TOKEN_LENGTH);
}

function spellingsOf(secret: string): string[] {
  const asFormValue = new URLSearchParams({ s: secret }).toString().slice(2);
  const asPathSegment = encodeURIComponent(Buffer.from(secret).toString());
  return [secret, asFormValue, asPathSegment, JSON.stringify(secret).slice(1, -1)];
}

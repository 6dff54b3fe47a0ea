import { ToolError } from '#recipes';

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
  const copy =
    error instanceof ToolError ? new (error.constructor as typeof ToolError)(error.code, message) : new Error(message);
  copy.stack = error.stack && redact(error.stack);
  return copy;
}

function spellingsOf(secret: string): string[] {
  const asFormValue = new URLSearchParams({ s: secret }).toString().slice(2);
  const asPathSegment = encodeURIComponent(Buffer.from(secret).toString());
  return [secret, asFormValue, asPathSegment, JSON.stringify(secret).slice(1, -1)];
}

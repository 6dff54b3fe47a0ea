import { collapse } from '#recipes';
import { SECRET_NAMES, SESSION_SECRETS } from '../../lexicon/credentials.js';
import { containing } from '../../lexicon/match.js';
import type { Redact } from '../../session/redact.js';

export const LEFT_OUT = '"•••"';

/** Secrets are hidden before the text is cut, since half a secret is harder to find. */
export function quoted(text: string, length: number, hide: Redact): string {
  const shown = withoutSecretParts(collapse(hide(text)));
  return JSON.stringify(shown.length > length ? `${shown.slice(0, length)}…` : shown);
}

/** Hiding a value of this name costs little: a reader is checked on the page, not on its outline. */
export function namesSecret(name: string): boolean {
  return containing(SECRET_NAMES).test(name) || containing(SESSION_SECRETS).test(name.replace(/author(?!iz)/gi, ''));
}

/** An address or a piece of JSON, without the values whose names say that they are secret. */
function withoutSecretParts(value: string): string {
  return value.replace(/(?<![\w-])([\w-]+)("?\s*[=:]\s*"?)[^&;,"\s/]+/g, (part, name: string, sign: string) =>
    namesSecret(name) ? `${name}${sign}•••` : part,
  );
}

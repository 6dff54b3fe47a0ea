import {
  CERTAIN_CREDENTIALS,
  PAGE_TOKENS,
  PASSWORD_NAMES,
  POSSIBLE_CREDENTIALS,
  SECRET_COOKIES,
} from '../../lexicon/credentials.js';
import { containing } from '../../lexicon/match.js';

function letters(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

function isPageTokenName(name: string): boolean {
  return name === '_token' || containing(PAGE_TOKENS).test(letters(name));
}

/** How sure it is, from its name alone, that a header or a field holds a credential. */
export function credentialOdds(name: string): 'certain' | 'possible' | 'none' {
  if (isPageTokenName(name)) return 'none';
  if (containing(CERTAIN_CREDENTIALS).test(letters(name))) return 'certain';
  return containing(POSSIBLE_CREDENTIALS).test(letters(name)) ? 'possible' : 'none';
}

/** Long, and with letters and digits or both cases mixed in a way that words are not. */
export function looksGenerated(value: string): boolean {
  if (value.length < 16 || /[^\w.~+/=:|%-]/.test(value) || /^(\d{4}-\d\d-\d\d|https?:|\/)/.test(value)) return false;
  return (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (value.match(/[a-z][A-Z]/g)?.length ?? 0) >= 3;
}

/** Whether a cookie's value must go from the rest of the traffic too. That of `theme=dark` must not. */
export function isSecretCookie(name: string, value: string): boolean {
  if (isPageTokenName(name)) return false;
  return looksGenerated(value) || (containing(SECRET_COOKIES).test(letters(name)) && !/^[a-z]{0,15}$/i.test(value));
}

export function isPassword(name: string, value: string): boolean {
  const lastPart = /[^[\]$.:]*\]?$/.exec(name.slice(-40))?.[0] ?? '';
  return containing(PASSWORD_NAMES).test(letters(lastPart)) && !/^(|true|false|on|off|yes|no|0|1)$/i.test(value);
}

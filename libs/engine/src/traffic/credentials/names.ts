/** Tokens that belong to a page or to a place in a list, not to a user. */
const NOT_THE_USERS =
  /[cx]srf|forgery|verification|authenticity|nonce|captcha|idempotency|^sec(ch|fetch|websocket|tok)|(request|form|page|paging|pagination|next|prev|previous|continuation|cursor|sync|scroll)(token|key)/;
const CERTAIN =
  /authorization$|authentication$|(api|access|app|application|auth|client|consumer|developer|private|secret|subscription)key$|(access|api|auth|authentication|bearer|^id|login|private|refresh|security|session|user)token$|(^|api|app|client)secret$|jwt$|(php|^j)sessi?o?n?id$/;
const POSSIBLE = /token$|secret$|auth$|sess(ion)?(id|key)?$|^x?(sid|key|ticket)$/;
const COOKIE = /sess|sid$|auth|token|jwt|secret|remember|login|key$/;
const PASSWORD = /(password|passwd|passphrase|passcode|passwort|pwd)\d?$|^(user|login|auth)?(pass|pw)$/;

function letters(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

export function isPageTokenName(name: string): boolean {
  return name === '_token' || NOT_THE_USERS.test(letters(name));
}

/** How sure it is, from its name alone, that a header or a field holds a credential. */
export function credentialOdds(name: string): 'certain' | 'possible' | 'none' {
  if (isPageTokenName(name)) return 'none';
  if (CERTAIN.test(letters(name))) return 'certain';
  return POSSIBLE.test(letters(name)) ? 'possible' : 'none';
}

/** Long, and with letters and digits or both cases mixed in a way that words are not. */
export function looksGenerated(value: string): boolean {
  if (value.length < 16 || /[^\w.~+/=:|%-]/.test(value) || /^(\d{4}-\d\d-\d\d|https?:|\/)/.test(value)) return false;
  return (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (value.match(/[a-z][A-Z]/g)?.length ?? 0) >= 3;
}

/** Whether a cookie's value must go from the rest of the traffic too. That of `theme=dark` must not. */
export function isSecretCookie(name: string, value: string): boolean {
  if (isPageTokenName(name)) return false;
  return looksGenerated(value) || (COOKIE.test(letters(name)) && !/^[a-z]{0,15}$/i.test(value));
}

export function isPassword(name: string, value: string): boolean {
  const lastPart = /[^[\]$.:]*\]?$/.exec(name.slice(-40))?.[0] ?? '';
  return PASSWORD.test(letters(lastPart)) && !/^(|true|false|on|off|yes|no|0|1)$/i.test(value);
}

import type { WordList } from './entries.js';

export const SESSION_SECRETS: WordList = { code: 'sess, token, auth, sid\\b, key, jwt, secret, remember' };

export const ISSUED_TOKENS: WordList = { code: '(access|refresh|id|auth)_?token' };

/** Tokens that belong to a page or to a place in a list, not to a user. */
export const PAGE_TOKENS: WordList = {
  code: `[cx]srf, forgery, verification, authenticity, nonce, captcha, idempotency, ^sec(ch|fetch|websocket|tok),
    (request|form|page|paging|pagination|next|prev|previous|continuation|cursor|sync|scroll)(token|key)`,
};

export const CERTAIN_CREDENTIALS: WordList = {
  code: `authorization$, authentication$,
    (api|access|app|application|auth|client|consumer|developer|private|secret|subscription)key$,
    (access|api|auth|authentication|bearer|^id|login|private|refresh|security|session|user)token$,
    (^|api|app|client)secret$, jwt$, (php|^j)sessi?o?n?id$`,
};

export const POSSIBLE_CREDENTIALS: WordList = {
  code: 'token$, secret$, auth$, sess(ion)?(id|key)?$, ^x?(sid|key|ticket)$',
};

export const SECRET_COOKIES: WordList = { code: 'sess, sid$, auth, token, jwt, secret, remember, login, key$' };

export const PASSWORD_NAMES: WordList = {
  code: '(password|passwd|passphrase|passcode|passwort|pwd)\\d?$, ^(user|login|auth)?(pass|pw)$',
};

export const SECRET_NAMES: WordList = {
  code: `token, secret, passw, nonce, csrf, xsrf, sectok, sesskey, api.?key, ^(proxy-)?authorization$, ^cookie$,
    ^key$`,
};

export const ACCOUNT_WORDS: WordList = { en: 'passw, pwd, e-?mail, user.?name, account, session, (log|sign).?out' };

export const SECRET_PARAMETERS: WordList = { code: 'token, nonce, key, sid, secret' };

export const TOKEN_NAMES: WordList = {
  code: 'token, csrf, xsrf, nonce, state, validation, auth, ticket, sectok, session',
};

export const CREDENTIAL_PARAMETERS: WordList = {
  code: '(access|auth|session)_?(token|id|key), api_?key, sesskey, (^|[^a-z])sid$',
};

export const CREDENTIAL_HEADERS: WordList = { code: '^authorization$, api-?key, token, secret' };

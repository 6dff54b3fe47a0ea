import type { WordList } from './entries.js';

/** Nothing else is meant when an address says one of these. */
export const COMMANDS: WordList = {
  en: `log ?(out|off), sign ?(out|off), end ?session, delete, del, destroy, remove, trash, untrash, purge, erase, wipe,
    (un)?subscribe, revoke, revert, restore, (de)?activate, disable, enable, approve, reject, cancel, reset,
    (up|down)?vote, toggle, un(star|like|follow|watch|pin|lock|publish|install), add to,
    mark (as|all|read|unread|done), restart, reboot, shutdown`,
  de: 'abmelden, ausloggen, l(ö|oe)schen',
  fr: 'd[ée]connexion, supprimer',
  es: 'cerrar sesi[óo]n, eliminar, borrar',
};

/** These are nouns too, so they count only where a verb is expected. */
export const WRITE_VERBS: WordList = {
  en: `add, create, save, update, edit, send, post, publish, upload, import, install, like, star, follow, watch, pin,
    lock, fork, mark, archive, close, reopen, move, merge, rename, assign, accept, confirm, decline, dismiss, clear,
    empty, block, ban, join, leave, invite, share, reply, comment, buy, pay, order, book, reserve, checkout, register,
    sign up, start, stop, retry, sync, set, insert`,
};

/** Commands when they end a record's address. */
export const RECORD_VERBS: WordList = {
  code: 'like, star, follow, watch, pin, lock, close, reopen, publish, accept, confirm, dismiss, clear',
};

/** Verbs that only open a form when a link says them. */
export const FORM_OPENERS: WordList = { code: 'edit' };

/** Commands in the value of any parameter. */
export const COMMAND_VALUES: WordList = { code: '(log|sign)[ _-]?(out|off), .*[/:]delete' };

export const ONE_TIME_TOKENS: WordList = { code: '(wp)?nonce, sectok, csrf, xsrf, sesskey, token' };

/** A token with one of these in its name is a place in a list. */
export const CURSOR_TOKENS: WordList = { code: 'page, next, continu' };

/** Parameters whose value says what to do. */
export const ACTION_PARAMETERS: WordList = {
  code: '_?(action\\d?|act|do|op|operation|operationName|cmd|command|task|mode|method|func|fn)',
};

export const DANGER_CLASSES: WordList = { code: 'delete, remove, trash, destroy, logout, signout' };

export const DANGER_TITLES: WordList = { en: 'delete, remove' };

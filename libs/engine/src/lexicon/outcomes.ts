import type { WordList } from './entries.js';

export const ERROR_KEYS: WordList = {
  code: '(user|field|validation|form)?_?(err|errors?|exception|fault)_?(message|msg|code)?s?',
};

export const SUCCESS_KEYS: WordList = { code: '(is_?)?(ok|success(ful)?|succeeded)' };

/** False here may be a refusal, or a property of the record. */
export const DOUBTFUL_KEYS: WordList = { code: '(is_?)?(saved|created|deleted|updated|valid|status|result)' };

export const STORED_KEYS: WordList = { code: '(is_?)?(saved|created|updated|valid)' };

export const DELETED_KEYS: WordList = { code: '(is_?)?deleted' };

export const STATE_KEYS: WordList = { code: 'status, result, outcome, type' };

export const FAILED_STATES: WordList = { code: 'error, err, fail(ed|ure)?, invalid, denied, rejected, nok, ko' };

export const SUCCEEDED_STATES: WordList = { code: 'ok, success, created, saved, done' };

export const MESSAGE_KEYS: WordList = { code: 'message, msg, detail, reason, description' };

export const ID_KEYS: WordList = { code: '_?id, uuid' };

export const REDIRECT_KEYS: WordList = { code: 'redirect(_?(to|url))?' };

export const SERVER_FAULTS: WordList = { en: 'internal, timeout, timed out' };

export const CODE_KEYS: WordList = { code: '^(status_?)?(code)?$, ^status$' };

export const FAILURE_ADDRESSES: WordList = {
  code: 'err, error, fail(ed|ure)?, denied, invalid, forbidden, login, signin, sign in, confirm, preview',
};

export const ASKING_HEADINGS: WordList = { en: 'confirm, review, preview' };

export const CONFIRMING_CONTROLS: WordList = { en: 'confirm, yes' };

export const PENDING_WORDS: WordList = { code: 'confirm(ation)?, unconfirmed, preview' };

/** What a site says when a form is saved as it was. */
export const UNCHANGED: WordList = {
  en: '(0|no) (rows?|records?|changes?), nothing( \\p{L}+){0,2} (changed?|save|updated?), unchanged, not (changed|modified)',
};

export const HIDING_CLASSES: WordList = { code: 'hidden, hide, d-none, invisible, hide-if-js' };

export const ERROR_CLASSES: WordList = {
  code: 'err, errors?(list|note|msg|message)?, danger, invalid, negative, fail(ed|ure)?',
};

export const SUCCESS_CLASSES: WordList = { code: 'success, positive, ok, updated' };

export const WARNING_CLASSES: WordList = { code: 'warn(ing)?' };

export const NOTICE_CLASSES: WordList = {
  code: 'alert, flash, notice, notification, notify, toast, message(list)?, msg, feedback, info',
};

export const DECORATION_CLASSES: WordList = { code: 'btn, button, badge, label, icon, tag, chip' };

export const OPEN_CLASSES: WordList = { code: 'active, show, in, open, visible' };

export const BAD_NEWS: WordList = {
  en: `(could ?|can ?|was ?|were ?|has ?|have ?|is ?|did ?|ca)?n[o'’]t( be| been)? \\p{L}+, errors?, failed, failure,
    invalid, denied, forbidden, refused, rejected, unauthori[sz]ed, unable, is required, are required, must, already,
    duplicate, expired, wrong, incorrect, mismatch, too (long|short|many|large), try again,
    please (correct|fix|enter|fill|choose|select), sorry, oops, (0|no) (rows?|records?|changes?)( \\p{L}+){0,2},
    nothing( \\p{L}+){0,2}, no permission, are you sure, conflict, maintenance`,
  de: 'fehler, fehlgeschlagen, ungültig, nicht( \\p{L}+){0,2}',
  fr: 'erreur, invalide, échec, pas( \\p{L}+){0,2}',
  es: 'inválid[oa], no se \\p{L}+',
};

export const GOOD_NEWS: WordList = {
  en: `success(ful(ly)?)?, saved, created, added, sent, submitted, updated, changed, edited, deleted, removed, posted,
    published, filed, recorded, stored, received, executed, booked, registered, thanks?, done, ok`,
  de: 'erfolgreich, gespeichert, erstellt, gesendet, danke',
  fr: 'succès, enregistrée?, créée?, envoyée?, merci',
  es: 'guardad[oa], cread[oa], gracias',
};

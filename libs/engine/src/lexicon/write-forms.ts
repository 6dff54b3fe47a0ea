import type { WordList } from './entries.js';

export const SEARCH_BUTTONS: WordList = { en: 'search, filter, find' };

/** Buttons that lead to a further step of a form. */
export const LEADING_ON: WordList = {
  en: 'preview, next, continue, review, proceed, check, validate',
  de: 'weiter',
  fr: 'suivant',
  es: 'siguiente',
};

export const SEARCH_ADDRESSES: WordList = { code: 'search, find, query' };

export const DESTROYING_VERBS: WordList = {
  en: 'delete, remove, destroy, erase, purge, wipe, clear, empty, trash, discard, drop, cancel, revoke',
};

export const CREATING_VERBS: WordList = { en: 'create, add, open, make, start, write, file, register, new' };

export const EDITING_VERBS: WordList = { en: 'edit, change, update, set, rename, modify, correct, assign' };

export const FORM_LINKS: WordList = { en: 'new, add, create, edit, write, compose, reply, report, change, rename' };

export const IDLE_BUTTONS: WordList = {
  en: `cancel, preview, reset, back, clear, help, search, filter, upload, browse, attach, draft, discard, close,
    delete, remove`,
};

export const SENDING_BUTTONS: WordList = {
  en: 'save, submit, send, create, add, post, publish, update, apply, ok, confirm, yes, done, run',
};

/** A task that has one expects a page that asks whether to go ahead. */
export const CONFIRMING_VERBS: WordList = { en: 'confirm, confirming, confirmation' };

export const AGREEING_BUTTONS: WordList = { en: 'yes, ok, confirm' };

/** Before "a given", these say that the input names a record. */
export const RECORD_PREPOSITIONS: WordList = { en: 'on, to, for, of, in' };

export const WRITE_FILLERS: WordList = {
  en: `a, an, the, to, of, in, on, at, for, with, and, or, its, given, by, from, into, as, is, that, this, one,
    area, site, page, name`,
};

export const PLACE_PREPOSITIONS: WordList = { en: 'in, on, at, from' };

/** Words that forms use for the same field. The first are those of a long text. */
export const KINDRED_FIELDS: WordList[] = [
  { en: 'text, body, content, description, message, comment, note, detail, remark, change' },
  { en: 'title, subject, name, summary, headline, heading, label' },
  { en: 'quantity, qty, amount, count, number' },
  { en: 'email, mail' },
  { en: 'phone, tel, telephone, mobile' },
  { en: 'url, link, website, address' },
  { en: 'assignee, assigned, assignedto, owner' },
];

/** Verbs that mean the same in a task and on a button. The first are those that make a record. */
export const KINDRED_VERBS: WordList[] = [
  { en: 'new, add, create, open, write, compose, file, submit, post, send, make, register, start' },
  EDITING_VERBS,
  { en: 'delete, remove, trash, destroy, discard' },
  { en: 'comment, reply, answer' },
];

import type { WordList } from './entries.js';

/** How a page says that it has nothing. They only order what is tried. */
export const NOTHING_WORDS: WordList = {
  en: 'no, not, nothing, none, sorry, empty, unknown, cannot, couldn.t, can.t, doesn.t, didn.t',
  de: 'keine?n?, nicht',
  fr: 'aucune?, introuvable',
  es: 'ning[uú]n\\p{L}*',
  it: 'nessun\\p{L}*',
  nl: 'geen',
};

/** What a page shows in a cell that has no value, besides a dash. */
export const BLANK_WORDS: WordList = { en: 'n/a, none, null, empty, not set' };

/** After one of these, a task names what it does not want. */
export const LEAVING_OUT: WordList = { en: 'not, no, except, excluding, without, leave out, skip, ignore, omit' };

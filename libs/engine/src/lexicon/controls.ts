import type { WordList } from './entries.js';

export const SEARCH_OPENERS: WordList = { en: 'search, filters?' };

export const SEARCH_HINTS: WordList = {
  en: 'search, busca, filter, find, query, keyword, look ?up, expression, (^| )[qs]( |$)',
  de: 'such',
  fr: 'recherch',
};

export const MENU_FILTERS: WordList = { en: '^(filter|search) (the )?(navigation|sidebar|menu items)\\b' };

export const SORTING_HINTS: WordList = { en: 'sort, order' };

export const AT_LEAST_OPTIONS: WordList = {
  en: '>=, ≥, gte?e, ge, gte, at least, .*greater.* or equal.*, on or after, since',
};

export const AT_MOST_OPTIONS: WordList = { en: '<=, ≤, le, lte, at most, .*less.* or equal.*, on or before, until' };

export const ABOVE_OPTIONS: WordList = { en: '>, gt, (is )?(greater|more) than, after' };

export const BELOW_OPTIONS: WordList = { en: '<, lt, (is )?less than, before' };

export const CONTAINING_OPTIONS: WordList = { en: 'contains?, includes?, like, ~' };

export const EQUAL_OPTIONS: WordList = { en: '==?, eq, is, equals?, exact' };

/** Evidence that a form only reads. */
export const READING_BUTTONS: WordList = {
  en: 'search, find, filter, show, look ?up, view, list, display, query, apply filters?',
  de: 'suchen?',
  fr: 'rechercher',
  es: 'buscar',
};

/** Said by search forms, but by others too. */
export const NEUTRAL_BUTTONS: WordList = { en: 'go, apply, ok, submit, run, execute, refresh' };

export const SEARCH_FORMS: WordList = { code: 'search, filter' };

export const SIDE_LINKS: WordList = {
  en: 'log ?in, sign ?in, sign ?up, register, skip to, print, export, download, rss, feed',
};

export const SEARCH_LINKS: WordList = { en: 'search, find, browse, explore' };

import type { WordList } from './entries.js';

/** An input or a parameter that takes free text. */
export const QUERY_NAMES: WordList = { en: '(q|query|search|term|keyword|word|text|phrase|expression|expr)s?' };

export const FREE_TEXT_NOUNS: WordList = { en: 'query, keywords?, words?, terms?, text, phrase' };

export const INPUT_PREPOSITIONS: WordList = { en: 'of, in, at, on, for, from, by, with' };

export const RECORD_VERBS: WordList = {
  en: 'get, show, read, fetch, look up, open, what is, give, return, find(?= one\\b)',
};

export const PREAMBLE_OPENERS: WordList = { en: 'in, on, for, as, given, from, using' };

export const LIST_WORDS: WordList = { en: 'list, all, every, each, search, results' };

export const FIELD_VERBS: WordList = { en: 'list, give, return, show, get' };

export const READING_VERBS: WordList = {
  en: 'list, show, get, give, find, search(?: for)?, fetch, read, return, look up, what (?:is|are)',
};

export const JOINING_WORDS: WordList = {
  en: `of, in, inside, into, on, at, for, from, to, by, with, without, within, under, over, that, which, who,
    whose, where, and`,
};

export const PROVISO_OPENERS: WordList = {
  en: `but[ ], only[ ], leave out[ ], exclud\\w+[ ], skip[ ], ignore[ ], omit[ ], except[ ],
    without (?!the (?:leading|trailing) )`,
};

export const NAME_ENDINGS: WordList = { en: 'as, that, which, named, shown, in (?=\\p{L}+$)' };

export const DETERMINERS: WordList = { en: 'the, a, an, its, their, s, each, complete' };

export const NOT_IN_FIELD_NAMES: WordList = { en: '\\b(given|more|less|over|under|no)\\b, ["\\d]' };

export const ROW_PHRASES: WordList = { en: 'all, every, the results, the matches' };

export const SINGLE_THINGS: WordList = { en: 'details, one, a single' };

export const FILLER_WORDS: WordList = {
  en: `a, an, the, of, in, on, at, to, for, from, by, with, and, or, that, which, is, are, has, have, it, its, my,
    our, me, i, as, all, every, each, any, one, given, list, show, get, find, search, give, read, look, up, view,
    see, page, inside, within, into, this, whose, name`,
};

export const SEARCH_VERBS: WordList = { en: 'search, type' };

export const MANY_ROWS: WordList = { en: 'list, all, every, each, search, find' };

export const ONE_RECORD: WordList = {
  en: '^\\s*(get|show|read|fetch|look up)\\b[^.,:]*\\b(one|a single|by its|given by)\\b',
};

export const ASKS_AT_LEAST: WordList = { en: 'min(imum)?, at least, or more, since, on or after' };

export const ASKS_AT_MOST: WordList = { en: 'max(imum)?, at most, or less, up to, until, on or before' };

export const ASKS_ABOVE: WordList = { en: '(more|greater|heavier|larger|later) than, above, over, after' };

export const ASKS_BELOW: WordList = { en: '(less|fewer|lighter|smaller|earlier) than, below, under, before' };

export const ASKS_CONTAINING: WordList = { en: 'contain\\w*, includ\\w*, search' };

export const ORDER_WORDS: WordList = { en: 'sort\\w*, order(ed)? by, ordered, top, first, \\w{3,}est' };

/** The task asks for what one page shows, and not for a whole list. */
export const ONE_PAGE: WordList = { en: '(on|of|from) (the|this|that)( first)? page' };

export const FIRST_PAGE_ONLY: WordList = { en: '(the )?first page only, only the first page' };

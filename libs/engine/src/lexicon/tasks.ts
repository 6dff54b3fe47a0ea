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

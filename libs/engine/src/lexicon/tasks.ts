import type { WordList } from './entries.js';

/** An input or a parameter that takes free text. */
export const QUERY_NAMES: WordList = { en: '(q|query|search|term|keyword|word|text|phrase|expression|expr)s?' };

import { entriesOf, type WordList } from './entries.js';

const NOTHING = '(?!)';
const WORD_START = '(?<![\\p{L}\\p{N}])';
const WORD_END = '(?![\\p{L}\\p{N}])';

/** One group that matches any entry, for use in a larger pattern. Of empty lists it matches nothing. */
export function anyOf(...lists: WordList[]): string {
  return `(?:${entriesOf(...lists).join('|') || NOTHING})`;
}

function between(before: string, after: string): (...lists: WordList[]) => RegExp {
  return (...lists) => new RegExp(before + anyOf(...lists) + after, 'iu');
}

/** The text is an entry. Like the tests below, it ignores case. */
export const exactly = between('^', '$');
/** An entry stands in the text as a word of its own. */
export const withWord = between(WORD_START, WORD_END);
export const startingWith = between('^', WORD_END);
export const endingWith = between(WORD_START, '$');
/** An entry stands anywhere in the text, also inside a word. */
export const containing = between('', '');

import { entriesOf, type WordList } from './entries.js';

const NOTHING = '(?!)';
const WORD_START = '(?<![\\p{L}\\p{N}])';
const WORD_END = '(?![\\p{L}\\p{N}])';

/** One group that matches any entry, for use in a larger pattern. Of empty lists it matches nothing. */
export function anyOf(...lists: WordList[]): string {
  return `(?:${entriesOf(...lists).join('|') || NOTHING})`;
}

/** A list's test is made once, so it can be asked for wherever it is used. */
function between(before: string, after: string): (...lists: WordList[]) => RegExp {
  const made = new WeakMap<WordList, RegExp>();
  const make = (lists: WordList[]): RegExp => new RegExp(before + anyOf(...lists) + after, 'iu');
  return (...lists) => {
    const [list] = lists;
    if (!list || lists.length > 1) return make(lists);
    if (!made.has(list)) made.set(list, make(lists));
    return made.get(list)!;
  };
}

/** The text is an entry. Like the tests below, it ignores case. */
export const exactly = between('^', '$');
/** An entry stands in the text as a word of its own. */
export const withWord = between(WORD_START, WORD_END);
export const startingWith = between('^', WORD_END);
/** As `startingWith`, but signs such as "+" may come first. */
export const openingWith = between('^\\W*', WORD_END);
export const endingWith = between(WORD_START, '$');
/** An entry stands anywhere in the text, also inside a word. */
export const containing = between('', '');

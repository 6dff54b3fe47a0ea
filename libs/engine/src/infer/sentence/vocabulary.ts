import { entriesOf, type WordList } from '../../lexicon/entries.js';
import {
  EVENTS,
  SYNONYMS,
  UNITS,
  COUNT_NAMES,
  DATE_NAMES,
  FORM_WORDS,
  HEADING_NAMES,
  MENTIONED_THINGS,
  NEUTRAL_WORDS,
} from '../../lexicon/fields.js';
import { wordsIn } from '../../values/text.js';

const setOf = (list: WordList): Set<string> => new Set(wordsIn(list));

const SYNONYM_SETS = SYNONYMS.map(setOf);
const UNIT_OF = new Map(Object.entries(UNITS).flatMap(([unit, words]) => entriesOf(words).map((word) => [word, unit])));

/** Added to a name, these leave it the name of the same thing: "Author name", "Due date", "Created at". */
export const NEUTRAL = setOf(NEUTRAL_WORDS);
/** These say what form a value has, and not which value it is. */
export const FORMS = setOf(FORM_WORDS);
export const DATE_WORDS = setOf(DATE_NAMES);
/** What a row mentions, or a part of it: "Project name" and "Last name" are not the row's name. */
export const OTHER_THINGS = setOf(MENTIONED_THINGS);
export const COUNT_WORDS = setOf(COUNT_NAMES);
export const HEADING_WORDS = setOf(HEADING_NAMES);

const EVENT_SETS = EVENTS.map(setOf);

/** What the words say that a date is the date of. Words for the same event give the same number. */
export function eventsIn(words: string[]): number[] {
  return EVENT_SETS.flatMap((event, at) => (words.some((word) => event.has(word)) ? at : []));
}

export function areSynonyms(a: string, b: string): boolean {
  return SYNONYM_SETS.some((group) => group.has(a) && group.has(b));
}

/** The units that a text names, each by one spelling. */
export function unitsIn(text: string): Set<string> {
  const tokens = text.toLowerCase().match(/\p{Sc}|(?<![\p{L}'’])\p{L}+/gu) ?? [];
  return new Set(tokens.flatMap((token) => UNIT_OF.get(token) ?? []));
}

import { wordsOf } from '../../values/text.js';

const setOf = (words: string): Set<string> => new Set(wordsOf(words));

/** Words that sites and people use for the same thing. One is weaker evidence than the word itself. */
const SYNONYMS = [
  'title name subject heading headline',
  'author byline poster creator user reporter writer',
  // Who edited a page is its user too, but a book's editor is not its author.
  'editor user',
  'description summary excerpt body abstract',
  'text body content',
  'sender from',
  'price cost',
  'number index id',
  'state status',
  'quantity qty',
  'url link address href',
  'phone telephone tel',
  'email mail',
  'assignee assigned',
  'license licence',
  'colour color',
].map(setOf);

const UNITS: Record<string, string> = {
  eur: '€ eur euro euros',
  gbp: '£ gbp pound pounds',
  usd: '$ usd dollar dollars',
  jpy: '¥ jpy yen',
  cent: 'cent cents pence',
  kg: 'kg kilo kilos kilogram kilograms',
  g: 'g gram grams',
  t: 'tonne tonnes ton tons',
  lb: 'lb lbs',
  km: 'km kilometre kilometres kilometer kilometers',
  m: 'm metre metres meter meters',
  cm: 'cm centimetre centimetres',
  mm: 'mm millimetre millimetres',
  mile: 'mi mile miles',
  ft: 'ft foot feet',
  ms: 'ms millisecond milliseconds',
  s: 's sec secs second seconds',
  min: 'min mins minute minutes',
  h: 'h hr hrs hour hours',
  day: 'day days',
  byte: 'byte bytes',
  kb: 'kb kib kilobyte kilobytes',
  mb: 'mb mib megabyte megabytes',
  gb: 'gb gib gigabyte gigabytes',
  litre: 'l litre litres liter liters',
  ml: 'ml',
};
const UNIT_OF = new Map(Object.entries(UNITS).flatMap(([unit, words]) => words.split(' ').map((word) => [word, unit])));

/** Added to a name, these leave it the name of the same thing: "Author name", "Due date", "Created at". */
export const NEUTRAL = setOf('name text value label date at on by to of the is link col column field cell str');
/** These say what form a value has, and not which value it is. */
export const FORMS = setOf('name number title text label page');
export const DATE_WORDS = setOf('date time when timestamp');
/** What a row mentions, or a part of it: "Project name" and "Last name" are not the row's name. */
export const OTHER_THINGS = setOf('author owner project category customer company team group tag parent first last');
export const COUNT_WORDS = setOf('count num');
export const HEADING_WORDS = setOf('title name subject heading headline');

const EVENTS = [
  'created creation added opened posted published publication',
  'updated update modified modification changed edited',
  'closed resolved',
  'due deadline',
].map(setOf);

/** What the words say that a date is the date of. Words for the same event give the same number. */
export function eventsIn(words: string[]): number[] {
  return EVENTS.flatMap((event, at) => (words.some((word) => event.has(word)) ? at : []));
}

export function areSynonyms(a: string, b: string): boolean {
  return SYNONYMS.some((group) => group.has(a) && group.has(b));
}

/** The units that a text names, each by one spelling. */
export function unitsIn(text: string): Set<string> {
  const tokens = text.toLowerCase().match(/\p{Sc}|(?<![\p{L}'’])\p{L}+/gu) ?? [];
  return new Set(tokens.flatMap((token) => UNIT_OF.get(token) ?? []));
}

import type { Json, Page } from '#recipes';
import { contentWords, shareIn } from '../../explore/clues.js';
import { anyOf } from '../../lexicon/match.js';
import { BOUNDS } from '../../lexicon/qualifiers.js';
import { compileTests, testsOf, type Relation } from '../../spec/conditions.js';
import { unique, wordsOf } from '../../values/text.js';
import type { Column } from '../../page/columns.js';
import type { Listing } from '../../page/listings.js';
import { areSynonyms, unitsIn } from '../sentence/vocabulary.js';
import { numbersOf } from './shapes.js';

/** A test of the rows by one column. */
export interface Condition {
  column: Column;
  is: Relation;
  value: string;
  /** For a comparison: the column as numbers. */
  numbers?: (number | null)[];
}

/** A listing, and the places in it of the rows that are still meant. */
export interface Rows {
  listing: Listing;
  kept: number[];
}

/** Such as "more than 300 pages". */
export interface Comparison {
  is: keyof typeof BOUNDS;
  value: string;
  /** What is said besides the bound and its amount. */
  rest: string;
}

const FEW_VALUES = 6;
const AMOUNT = '(\\p{Sc}?) ?(\\d+(?:,\\d{3})*(?:\\.\\d+)?)(?![\\d/:-]|[.,]\\d)';

/** What the condition tests, by row. */
export function testedBy({ column, numbers }: Condition): Json[] {
  return numbers ?? column.texts.map((text) => text || null);
}

export function keptBy(condition: Condition, rows: number[]): number[] {
  const [values, passes] = [testedBy(condition), compileTests(testsOf(condition.is, condition.value))];
  return rows.filter((row) => passes(values[row]));
}

/** Each way to narrow the rows by a column that has only a few values. */
export function choicesIn({ listing, kept }: Rows): Condition[] {
  return listing.columns.flatMap((column) => {
    const values = unique(kept.map((row) => column.texts[row]!));
    const isChoice = !column.isItem && values.length > 1 && values.length <= FEW_VALUES && values.length < kept.length;
    const senses = values.length > 2 ? (['equal', 'different'] as const) : (['equal'] as const);
    return isChoice ? senses.flatMap((is) => values.filter(Boolean).map((value) => ({ column, is, value }))) : [];
  });
}

export function comparisonIn(text: string): Comparison | undefined {
  for (const [is, words] of Object.entries(BOUNDS)) {
    const found = new RegExp(`\\b${anyOf(words)} ${AMOUNT}`, 'iu').exec(text);
    if (!found) continue;
    const [sign, amount] = found.slice(-2) as [string, string];
    return {
      is: is as Comparison['is'],
      value: amount.replaceAll(',', ''),
      rest: text.replace(found[0], () => ` ${sign} `),
    };
  }
  return undefined;
}

/** The words among `words` that a name of the column has, itself or by a synonym. */
export function namingWords(words: string[], { names }: Column): string[] {
  const called = names.flatMap(({ text, source }) => (source === 'wrapper' ? [] : wordsOf(text)));
  return words.filter((word) => shareIn([word], called) > 0 || called.some((name) => areSynonyms(word, name)));
}

/**
 * The comparison on each column of numbers that its words or its unit name, or else on every one. It is plain if it names
 * one column, in that column's unit, and says nothing else.
 */
export function comparing(
  { is, value, rest }: Comparison,
  { columns }: Listing,
  page: Page,
  nouns: string[],
): { proposed: Condition[]; isPlain: boolean } {
  const all = columns.flatMap((column): Condition[] => {
    const numbers = column.isItem ? undefined : numbersOf(column, page);
    return numbers?.some((number) => number !== null) ? [{ column, numbers, is, value }] : [];
  });
  const asked = [...unitsIn(rest)];
  const words = contentWords(rest).filter((word) => unitsIn(word).size === 0);
  // "pages" is a filler of tasks, and the name of a column.
  const said = [...words, ...wordsOf(rest).slice(-1)];
  const hasUnit = ({ names, texts }: Column): boolean => {
    const shown = unitsIn([...names.map(({ text }) => text), ...texts].join(' '));
    return asked.every((unit) => shown.has(unit));
  };
  const isNamed = (column: Column): boolean =>
    namingWords(said, column).length > 0 || (asked.length > 0 && hasUnit(column));
  const named = unique(
    all.filter(({ column }) => isNamed(column)),
    ({ numbers }) => String(numbers),
  );
  if (named.length !== 1) return { proposed: named.length > 0 ? named : all, isPlain: false };
  const { column } = named[0]!;
  const explained = [...namingWords(words, column), ...nouns];
  return { proposed: named, isPlain: hasUnit(column) && words.every((word) => explained.includes(word)) };
}

import { collapse, type FieldChecks, type InputChecks, type Json, type JsonObject, type Row } from '#recipes';
import { isBlank } from '../../values/text.js';
import { shapeOf } from './shape.js';
import { digestsIn, filledValues, magnitudes, median, wordDigests } from './values.js';

/** One way in which rows can be unlike those that the tool gave while it worked. */
export interface Sign {
  field: string;
  what: string;
  /** Any row may show it, where the first ones do for other signs. */
  needsAllRows?: boolean;
  /** A loose test, for a call's own rows. It only raises a doubt. */
  isSuspect(rows: Row[], input: JsonObject): boolean;
  /** Whether suspect rows are worth a second reading, and how seldom sound rows are like them. By default they are. */
  oddity?(rows: Row[]): 'none' | 'usual' | 'rare';
  /** A strict test, for an example's rows. Undefined if they say nothing either way. */
  isShown(rows: Row[], input: JsonObject, doubted?: Row[]): boolean | undefined;
}

/** Prices in cents are a hundred times larger; no ordinary change is this large. */
export const OTHER_UNIT = 20;
const MANY_ROWS = 10;

function share<T>(items: T[], test: (item: T) => boolean): number {
  return items.filter(test).length / Math.max(1, items.length);
}

/** Stops as soon as half have failed the test. */
function holdsForMost<T>(items: T[], test: (item: T) => boolean): boolean {
  let others = 0;
  return items.length > 0 && items.every((item) => test(item) || ++others < items.length / 2);
}

export function emptiedSign(field: string): Sign {
  const isEmptied = (rows: Row[]): boolean => rows.every((row) => isBlank(row[field]));
  const oddity: Sign['oddity'] = ({ length }) => (length >= MANY_ROWS ? 'rare' : 'usual');
  return { field, what: 'is empty in every row', isSuspect: isEmptied, isShown: isEmptied, oddity };
}

export function shapeSign(field: string, shapes: string[]): Sign {
  const isStrange = (value: Json): boolean => typeof value === 'string' && !shapes.includes(shapeOf(value));
  return {
    field,
    what: 'has values of another form than it had',
    isSuspect: (rows) => holdsForMost(filledValues(rows, field), isStrange),
    isShown(rows) {
      const values = filledValues(rows, field);
      return values.length > 0 ? share(values, isStrange) > 0.8 : undefined;
    },
  };
}

/** Growth is ordinary. A change of unit also gains or loses the decimals. */
export function unitSign(field: string, { areWhole, low, typical }: NonNullable<FieldChecks['numbers']>): Sign {
  const isScaledUp = (numbers: number[]): boolean => numbers.every((number) => number % (areWhole ? 100 : 1) === 0);
  const isScaledDown = (numbers: number[]): boolean => areWhole && !numbers.every(Number.isInteger);
  const isTiny = (numbers: number[]): boolean =>
    numbers.some((number) => number * OTHER_UNIT < low) && median(numbers) * OTHER_UNIT < low;
  const isShown = (rows: Row[]): boolean | undefined => {
    const numbers = magnitudes(filledValues(rows, field));
    if (numbers.length === 0) return undefined;
    const ratio = median(numbers) / typical;
    return (isScaledUp(numbers) && ratio >= OTHER_UNIT) || (isScaledDown(numbers) && ratio <= 1 / OTHER_UNIT);
  };
  return {
    field,
    what: 'has numbers in another unit than it had',
    oddity: (rows) => (isShown(rows) ? 'rare' : 'usual'),
    isSuspect(rows) {
      const numbers = magnitudes(filledValues(rows, field));
      if (numbers.length === 0) return false;
      const isLarge = numbers.every((number) => number >= low * 10);
      return (isScaledUp(numbers) && isLarge) || isScaledDown(numbers) || isTiny(numbers);
    },
    isShown,
  };
}

/** For a field that is found by position, where only the data can tell that two columns have changed places. */
export function displacedSign(field: string, fields: Record<string, FieldChecks>): Sign {
  const known = new Map(Object.entries(fields).map(([name, { words }]) => [name, digestsIn(words)]));
  const own = known.get(field)!;
  const others = [...known].filter(([name]) => name !== field);
  const isForeign = (word: string): boolean => others.some(([, words]) => words.has(word));
  const shareWith = (rows: Row[], name: string, test: (word: string) => boolean): number =>
    share(filledValues(rows, name), (value) => wordDigests(value).some(test));
  const ownShare = (rows: Row[]): number => shareWith(rows, field, (word) => own.has(word) && !isForeign(word));
  const foreignShare = (rows: Row[]): number => shareWith(rows, field, (word) => !own.has(word) && isForeign(word));
  return {
    field,
    what: 'has the values of another column',
    oddity: (rows) => (foreignShare(rows) > ownShare(rows) ? 'rare' : 'none'),
    isSuspect: (rows) => filledValues(rows, field).length > 0 && ownShare(rows) <= foreignShare(rows),
    isShown(rows) {
      const [value] = filledValues(rows, field);
      if (value === undefined) return undefined;
      if (foreignShare(rows) > ownShare(rows) && foreignShare(rows) >= 0.3) return true;
      const areKnownRows = others.some(([name, words]) => shareWith(rows, name, (word) => words.has(word)) >= 0.5);
      return (
        typeof value === 'string' &&
        shapeOf(value) === 'a' &&
        areKnownRows &&
        shareWith(rows, field, (word) => own.has(word)) === 0
      );
    },
  };
}

export function agreesWith(given: Json | undefined, value: Json | undefined, is: 'equal' | 'containing'): boolean {
  const plain = (of: Json | undefined): string =>
    collapse(typeof of === 'string' ? of : JSON.stringify(of ?? null)).toLowerCase();
  return is === 'equal' ? plain(value) === plain(given) : plain(value).includes(plain(given));
}

export function disagreementSign(name: string, { field, is }: NonNullable<InputChecks['agrees']>): Sign {
  const disagrees = (rows: Row[], input: JsonObject): boolean =>
    input[name] !== undefined && !rows.every((row) => agreesWith(input[name], row[field], is));
  return {
    field,
    what: `does not agree with the input "${name}"`,
    needsAllRows: true,
    isSuspect: disagrees,

    // A search for "e" agrees with a list that is not narrowed at all.
    isShown: (rows, input, doubted) =>
      disagrees(rows, input) || (doubted && !disagrees(doubted, input) ? undefined : false),
  };
}

export function inconstancySign(field: string, always: string): Sign {
  const differs = (rows: Row[]): boolean => !rows.every((row) => agreesWith(always, row[field], 'equal'));
  const what = `is not ${JSON.stringify(always)} in every row`;
  return { field, what, needsAllRows: true, isSuspect: differs, isShown: differs };
}

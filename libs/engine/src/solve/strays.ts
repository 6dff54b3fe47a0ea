import { escapeTemplate, readerOf, textOf, type Place } from '#recipes';
import { DeadEnd } from '../probe/study.js';
import { isStrayLocal, NOT_A_ROW } from '../spec/quoted-rows.js';
import { unique } from '../values/text.js';
import { withoutTests, type Narrowing } from './narrowing.js';
import type { RowsStep } from './reading.js';

// A stray stands among a list's rows and is none, and no selector tells it from them.

const MOST_LEFT_OUT = 5;
const LONGEST_WORDING = 20;

const wordsIn = (text: string): string[] => text.match(/\p{L}+/gu) ?? [];

/** Fits the text with any other numbers, and gives its first word. */
function patternOf(text: string): string {
  const [first, ...rest] = wordsIn(text);
  return ['^', `(${first})`, ...rest, '$'].join('\\P{L}*');
}

/** A total has other numbers on each page and day, so it is known by its words, unless a row has just those too. */
export function filtersOfStrays(found: Place[], rows: Place[]): Narrowing[] {
  const own = new Set(rows.map(({ nodes }) => nodes![0]));
  const strays = unique(found.filter(({ nodes }) => !own.has(nodes![0])).map(({ nodes }) => textOf(nodes!))).filter(
    Boolean,
  );
  if (strays.length === 0) return [];
  const ofRows = new Set(rows.map(({ nodes }) => wordsIn(textOf(nodes!)).join('')));
  const isWorded = (text: string, words = wordsIn(text)): boolean =>
    /\d/.test(text) && words.length > 0 && words.length <= LONGEST_WORDING && !ofRows.has(words.join(''));
  const worded = unique(
    strays.filter((text) => isWorded(text)),
    patternOf,
  );
  const fixed = strays.filter((text) => !isWorded(text));
  if (worded.length + fixed.length > MOST_LEFT_OUT)
    throw new DeadEnd('no selector tells its rows from what stands among them');
  const filterOf = (reader: Narrowing['reader'], texts: string[]): Narrowing => ({
    name: NOT_A_ROW,
    reader,
    tests: texts.map((text) => ({ is: 'different', value: escapeTemplate(text) })),
  });
  return [
    ...(fixed.length > 0 ? [filterOf({ transforms: [{ op: 'trim' }] }, fixed)] : []),
    ...worded.map((text) =>
      filterOf({ transforms: [{ op: 'pattern', pattern: patternOf(text) }] }, wordsIn(text).slice(0, 1)),
    ),
  ];
}

/** The step without the filters that leave these out. */
export function keeping(step: RowsStep, strays: Place[]): RowsStep {
  const texts = strays.map(({ nodes }) => textOf(nodes!));
  const [values, patterns] = [new Set(texts.map(escapeTemplate)), new Set(texts.map(patternOf))];
  return withoutTests(step, ({ field, value }) => {
    const local = isStrayLocal(field) ? step.locals?.[field] : undefined;
    const [transform] = (local && readerOf(local).transforms) || [];
    return transform?.op === 'pattern' ? patterns.has(transform.pattern) : !!local && values.has(String(value));
  });
}

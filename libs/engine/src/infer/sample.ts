import type { Json, Row } from '#recipes';
import { isCutShort } from '../solve/columns.js';
import { isBlank, unique } from '../values/text.js';
import { isSame } from './choice/match.js';
import { BLANK_MARK } from './choice/shapes.js';
import type { Column, Listing } from './listings/types.js';

/** A field's value in each row of the listing; undefined where it is not known. */
export interface Filling {
  name: string;
  values: (Json | undefined)[];
  /** Unless it comes from the rows' own pages. */
  column?: Column;
}

const SAMPLE_ROWS = 3;

/** How much a row could mislead the compiler: by a value that is cut short, or that stands in another column too. */
function flawsOf(row: number, fillings: Filling[], { columns }: Listing): number {
  const flaws = fillings.map(({ values, column }) => {
    const text = column?.texts[row] ?? '';
    const hasTwin = text !== '' && columns.some((other) => !isSame(other, column!) && other.texts[row] === text);
    return (
      (isCutShort(values[row]) ? 100 : 0) +
      (isBlank(values[row]) ? 2 : 0) +
      (hasTwin ? 3 : 0) +
      (BLANK_MARK.test(text) || text.includes('\\') ? 3 : 0)
    );
  });
  const usual = columns.filter(({ texts, isItem }) => !isItem && texts.filter(Boolean).length * 2 > texts.length);
  return flaws.reduce((sum, flaw) => sum + flaw, 0) + usual.filter(({ texts }) => texts[row] === '').length;
}

/** A few rows that differ, with each field filled in one. A dash in a column of numbers is among them, so that it is read as nothing. */
export function sampleOf(fillings: Filling[], listing: Listing, kept: number[]): Row[] {
  const known = kept.filter((row) => fillings.every(({ values }) => values[row] !== undefined));
  const flaws = new Map(known.map((row) => [row, flawsOf(row, fillings, listing)]));
  const whole = known.filter((row) => flaws.get(row)! < 100);
  const ranked = (whole.length > 0 ? whole : known).sort((a, b) => flaws.get(a)! - flaws.get(b)!);
  const rowOf = (row: number): Row => Object.fromEntries(fillings.map(({ name, values }) => [name, values[row]!]));
  const distinct = unique(ranked, (row) => JSON.stringify(rowOf(row)));
  const [first] = distinct;
  const novelty = (row: number): number =>
    fillings.filter(({ values }) => values[row] !== values[first!]).length - flaws.get(row)!;
  const others = distinct.slice(1).sort((a, b) => novelty(b) - novelty(a));
  const chosen = [...distinct.slice(0, 1), ...others.slice(0, SAMPLE_ROWS - 1)];
  for (const { values, column } of fillings) {
    const isNeeded = (row: number): boolean =>
      chosen.every((each) => isBlank(values[each]))
        ? !isBlank(values[row])
        : values[row] === null && !!column?.texts[row];
    const needed = distinct.find(isNeeded);
    if (needed !== undefined) chosen.push(needed);
    // Without a row that has a note by its value, the compiler would read the two together.
    const noted = distinct.find((row) => column?.trimmedRows?.includes(row));
    if (noted !== undefined && !chosen.some((row) => column!.trimmedRows!.includes(row))) chosen.push(noted);
  }
  return unique(chosen)
    .sort((a, b) => a - b)
    .map(rowOf);
}

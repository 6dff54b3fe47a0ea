import type { Correction, Row, ToolDefinition } from '#recipes';
import { fitsSample, sameValue } from '../values/compare.js';
import { asText, isBlank } from '../values/text.js';

export interface Lesson extends Required<Correction> {
  /** It must hold. An earlier one holds only while the site still shows its rows. */
  isNew: boolean;
}

/** The local by which a recipe leaves out rows because a correction said so. */
export const TAUGHT_LOCAL = 'corrected';

export function isTaughtLocal(name: string): boolean {
  return name.replace(/_+$/, '') === TAUGHT_LOCAL;
}

export function lessonOf({ input, rows = [], notRows = [] }: Correction, isNew: boolean): Lesson {
  return { input, rows, notRows, isNew };
}

export function onlyFields(row: Row, fields: string[]): Row {
  return Object.fromEntries(Object.entries(row).filter(([field]) => fields.includes(field)));
}

/** As in a sample, the first entries of a list will do. */
export function gives(row: Row, wanted: Row): boolean {
  return Object.keys(wanted).every((field) => fitsSample(row[field], wanted[field]));
}

export function hasValuesOf(row: Row, given: Row): boolean {
  return Object.keys(given).every((field) => sameValue(row[field], given[field]));
}

/** Among rows that differ from this one, the same record: the row that has most of its values, and at least half. */
export function twinOf(row: Row, rows: Row[]): Row | undefined {
  const filled = Object.keys(row).filter((field) => !isBlank(row[field]));
  const shared = rows.map((other) => filled.filter((field) => sameValue(row[field], other[field])).length);
  const most = Math.max(1, filled.length / 2, ...shared);
  return rows[shared.indexOf(most)];
}

/** Where a result goes against a correction, as far as these fields tell. */
export function breachesOf(
  { rows: wanted = [], notRows = [] }: Correction,
  result: Row[],
  fields: string[],
): { missing: Row[]; unwanted: Row[] } {
  const told = (rows: Row[]): Row[] =>
    rows.map((row) => onlyFields(row, fields)).filter((row) => Object.keys(row).length > 0);
  // A wrong value may lie in another field, and its row then looks like the right one.
  const wrong = told(notRows).filter((row) => !told(wanted).some((right) => hasValuesOf(right, row)));
  return {
    missing: told(wanted).filter((row) => !result.some((each) => gives(each, row))),
    unwanted: wrong.filter((row) => result.some((each) => hasValuesOf(each, row))),
  };
}

/** Rows that merely share a short value, such as a price, are two records. */
function isReplacedIn(rows: Row[], row: Row): boolean {
  const [longest] = Object.keys(row).sort((a, b) => asText(row[b]).length - asText(row[a]).length);
  const twin = twinOf(row, rows);
  return !rows.some((each) => gives(each, row)) && !!twin && sameValue(twin[longest!], row[longest!]);
}

/** An earlier correction without what later rows of its input go against: those that a user gave, or the tool did. */
function withoutOutdated(earlier: Correction, { input, rows = [], notRows = [] }: Correction): Correction[] {
  if (!sameValue(earlier.input, input)) return [earlier];
  const isAmong = (some: Row[], row: Row): boolean =>
    some.some((each) => hasValuesOf(each, row) || hasValuesOf(row, each));
  const old = lessonOf(earlier, false);
  const outdated = old.rows.filter((row) => isAmong(notRows, row) || isReplacedIn(rows, row));
  const kept = {
    input: old.input,
    rows: old.rows.filter((row) => !outdated.includes(row)),
    // Without its right value, a wrong one would read as a row that does not belong.
    notRows: old.notRows.filter((row) => !isAmong(rows, row) && !twinOf(row, outdated)),
  };
  return kept.rows.length + kept.notRows.length > 0 ? [kept] : [];
}

/** The corrections, less what the tool's own later results show to have changed on the site. */
export function stillShown(corrections: Correction[] = [], results: Pick<Lesson, 'input' | 'rows'>[]): Correction[] {
  return results.reduce((left, result) => left.flatMap((each) => withoutOutdated(each, result)), corrections);
}

/** What the corrected version has been taught. The latest word counts. */
export function correctionsAfter(
  { corrections = [] }: Pick<ToolDefinition, 'corrections'>,
  correction: Correction,
): Correction[] {
  const others = corrections.filter((each) => !sameValue({ ...each }, { ...correction }));
  return [...others.flatMap((each) => withoutOutdated(each, correction)), correction];
}

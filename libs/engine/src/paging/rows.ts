import type { JsonObject, Page } from '#recipes';
import type { Trial } from '../probe/prober.js';
import type { Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { jsonOf } from '../runtime/json-of.js';
import { textOfRow } from '../runtime/row-text.js';
import { placesIn } from '../solve/locate.js';
import { searchIn } from '../values/text-search.js';
import { asText, spread, unique } from '../values/text.js';
import { sentFor } from '../request/binding.js';

export const PAGES_STUDIED = 4;
/** Headings and pinned rows make full pages differ in size, but no more than this. */
export const FULL = 0.7;
/** Shorter lists are equally long by chance. */
export const SMALLEST_CUT = 5;
const ROWS_COMPARED = 50;

export function rowTexts(shape: RowsShape, page: Page | undefined): string[] {
  return placesIn(shape, page ? [page] : []).map(textOfRow);
}

export function rowCount(shape: RowsShape, { pages }: Pick<Trial, 'pages'>): number {
  return placesIn(shape, pages).length;
}

export function longestFirst<T extends Pick<Trial, 'pages'>>(shape: RowsShape, trials: T[]): T[] {
  const counts = new Map(trials.map((trial) => [trial, rowCount(shape, trial)]));
  return trials.toSorted((a, b) => counts.get(b)! - counts.get(a)!);
}

/** Other rows, though a few may be pinned to every page. Another order of the same list repeats more than a few. */
export function areNewRows(before: string[], after: string[]): boolean {
  const known = new Set(before);
  const repeated = unique(after).filter((text) => known.has(text)).length;
  return repeated < unique(after).length && repeated <= known.size / 2;
}

/** The same rows, and more after them. The last ones may be a line that says that more are coming. */
export function haveGrown(before: string[], after: string[]): boolean {
  return after.length > before.length && before.slice(0, -1).every((text, at) => text === after[at]);
}

/** An input's values, as the user gives them and as the site is sent them. */
export function heldValues(input: JsonObject, { bindings }: Pick<Study, 'bindings'>): string[][] {
  return Object.entries(input).map(([name, value]) => {
    const sent = bindings.flatMap((binding) => (binding.input === name && sentFor(binding, input)) || []);
    return unique([...[value].flat().map(asText), ...sent]).filter(Boolean);
  });
}

/** How much of what is particular to `some` of a list's `rows` an answer has, in whatever form it holds them. */
export function shareIn(answer: Page, some: string[], rows: string[]): number {
  const text = JSON.stringify(jsonOf(answer)) ?? answer.text;
  const words = unique(some.flatMap((row) => row.match(/\p{L}{3,}|\p{Lo}{2}|\d{3,}/gu) ?? []));
  const chosen = new Set(some);
  const others = spread(
    rows.filter((row) => !chosen.has(row)),
    ROWS_COMPARED,
  );
  const own = words.filter((word) => !others.some((row) => row.includes(word)));
  return own.filter(searchIn(text)).length / Math.max(1, own.length);
}

import type { JsonObject, Row } from '#recipes';
import type { GoodResult } from './types.js';

export const ROWS_KEPT = 20;
const LAST_ROWS_KEPT = 3;

/** What is kept of a result: the first rows to find the list by, and its end to see that a repair reads all of it. */
export function goodResultOf(input: JsonObject, rows: Row[]): Required<GoodResult> {
  return { input, rows: rows.slice(0, ROWS_KEPT), end: { count: rows.length, rows: rows.slice(-LAST_ROWS_KEPT) } };
}

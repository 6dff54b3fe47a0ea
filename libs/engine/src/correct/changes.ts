import type { JsonObject, Row } from '#recipes';
import type { Outcome } from '../probe/calls.js';
import { twinOf } from '../spec/corrections.js';
import type { ResultChange, RowChange } from '../spec/types.js';
import { rowsNotIn, sameValue } from '../values/compare.js';

const ROWS_SHOWN = 20;

/** A list that was read only in part, up to the last row that the other has too. Past that, rows have merely shifted. */
function comparable({ rows, hasMore }: Outcome, other: Outcome): Row[] {
  if (!hasMore && !other.hasMore) return rows;
  const last = rows.findLastIndex((row) => other.rows.some((each) => sameValue(each, row)));
  return last < 0 ? rows : rows.slice(0, last + 1);
}

function rowChanges(before: Row[], after: Row[], fields: string[]): RowChange[] {
  const [gone, come] = [rowsNotIn(before, after, fields), rowsNotIn(after, before, fields)];
  const staysInPlace =
    before.length === after.length && gone.every((row, at) => before.indexOf(row) === after.indexOf(come[at]!));
  if (staysInPlace) return gone.map((row, at) => ({ before: row, after: come[at] }));
  const paired = gone.map((row): RowChange => {
    const twin = twinOf(row, come);
    if (twin) come.splice(come.indexOf(twin), 1);
    return { before: row, ...(twin && { after: twin }) };
  });
  return [...paired, ...come.map((row) => ({ after: row }))];
}

export function changeOf(input: JsonObject, before: Outcome, after: Outcome, fields: string[]): ResultChange {
  const all = rowChanges(comparable(before, after), comparable(after, before), fields);
  return {
    input,
    rows: all.slice(0, ROWS_SHOWN),
    count: all.length,
    ...(before.error && { errorBefore: before.error.message }),
  };
}

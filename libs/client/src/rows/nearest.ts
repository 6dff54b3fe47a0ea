import type { MissingValue, Row } from '../types/index.js';

/** The sample with what the site shows in place of each value that a build did not find, where that value still stands. */
export function withNearest(sample: Row | Row[], missing: MissingValue[]): Row | Row[] {
  const rows = [sample].flat().map((row, at): Row => {
    const own = missing.filter((each) => each.row === at && row[each.field] === each.value);
    return { ...row, ...Object.fromEntries(own.map(({ field, value, nearest = value }) => [field, nearest])) };
  });
  return Array.isArray(sample) ? rows : rows[0]!;
}

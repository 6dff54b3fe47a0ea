import type { Row } from '#recipes';
import { sameValue } from '../values/compare.js';
import { isBlank, isCutShort, unique } from '../values/text.js';

const ENOUGH_ROWS = 3;

/**
 * A few rows by which to find all: together they fill every field, and differ in as many as can be. Where blanks are
 * sure, a row without a field is among them, since it shows which readers would slip onto its neighbour.
 */
export function tellingRows(rows: Row[], fields: string[], areBlanksSure: boolean): Row[] {
  const whole = rows.filter((row) => !fields.some((field) => isCutShort(row[field])));
  const rest = unique(whole.length > 0 ? whole : rows, (row) => JSON.stringify(row));
  const taken: Row[] = [];
  const isUnfilled = (field: string): boolean => taken.every((row) => isBlank(row[field]));
  const gain = (row: Row): number =>
    fields.reduce((sum, field) => {
      if (isBlank(row[field]) && !areBlanksSure) return sum - 1;
      if (taken.some((other) => sameValue(other[field], row[field]))) return sum;
      if (isBlank(row[field])) return sum + (taken.length > 0 ? 5 : 0);
      return sum + (isUnfilled(field) ? 10 : 1);
    }, 0);
  const fillsGap = (row: Row): boolean => fields.some((field) => isUnfilled(field) && !isBlank(row[field]));
  for (let open = rest; open.length > 0; open = taken.length < ENOUGH_ROWS ? rest : rest.filter(fillsGap)) {
    const best = open.reduce((a, b) => (gain(b) > gain(a) ? b : a));
    taken.push(...rest.splice(rest.indexOf(best), 1));
  }
  return rows.filter((row) => taken.includes(row));
}

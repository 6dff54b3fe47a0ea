import type { Place, Reader, Row } from '#recipes';
import type { Picked } from '../capture/types.js';
import { DeadEnd } from '../probe/study.js';
import { valueKey } from '../values/compare.js';
import { isBlank, isCutShort } from '../values/text.js';
import { keyOf } from './columns.js';
import type { ShownRows } from './field-solver.js';
import type { FittedFields } from './fields.js';
import { readAll, UNREADABLE } from './proposals.js';
import type { Sighting } from './types.js';

const LESSONS_TAKEN = 2;

/** The place of each row that has one. `isExact` unless a reader fails there, or gives more than the row's value. */
export function pairRows(
  rows: Row[],
  places: Place[],
  readers: Record<string, Reader>,
): Map<Row, { place: Place; isExact: boolean }> {
  const columns = Object.entries(readers).map(([field, reader]) => {
    const values = readAll(reader, places);
    return { field, values, keys: values.map(keyOf) };
  });
  const free = new Set(places.keys());
  const pairs = new Map<Row, { place: Place; isExact: boolean }>();
  for (const isExact of [true, false]) {
    for (const row of rows.filter((each) => !pairs.has(each))) {
      const known = columns.flatMap((column) => {
        const value = row[column.field];
        return value === undefined || isCutShort(value) ? [] : { ...column, value, key: valueKey(value) };
      });
      const agrees = ({ values, keys, value, key }: (typeof known)[0], at: number): boolean => {
        const read = values[at];
        if (read === UNREADABLE) return !isExact && known.length > 1;
        if (isBlank(value) || keys[at] === key) return true;
        return !isExact && typeof read === 'string' && typeof value === 'string' && read.includes(value);
      };
      const isKnown = known.some(({ value }) => !isBlank(value));
      const at = isKnown ? [...free].find((each) => known.every((column) => agrees(column, each))) : undefined;
      if (at !== undefined && free.delete(at)) pairs.set(row, { place: places[at]!, isExact });
    }
  }
  return pairs;
}

/**
 * Fits fields whose columns were picked on the example's page, which has the `places`. All rows of a picked column speak
 * against the readers of other columns, and a row that the likeliest reader gets wrong teaches a second try.
 */
export function fitPicked(
  { rows, names }: Picked,
  sightings: Sighting[],
  places: Place[],
  fit: (sightings: Sighting[], shown: ShownRows) => FittedFields,
): FittedFields {
  const own = (row: Row): Row =>
    Object.fromEntries(
      Object.entries(row).filter(([field, value]) => Object.hasOwn(names, field) && !isCutShort(value)),
    );
  const shown = { places, rows: rows.map(own) };
  const first = fit(sightings, shown);
  const whole = rows.filter((row) =>
    Object.keys(first.readers).every((field) => Object.hasOwn(names, field) && Object.hasOwn(own(row), field)),
  );
  const lessons = [...pairRows(whole, places, first.readers)].filter(([, { isExact }]) => !isExact);
  if (lessons.length === 0) return first;
  // Readers are proposed from the first two.
  const more = lessons.slice(0, LESSONS_TAKEN).map(([row, { place }]) => ({ row, place }));
  try {
    const second = fit(sightings.toSpliced(1, 0, ...more), shown);
    return second.lacking.length > first.lacking.length ? first : second;
  } catch (error) {
    if (error instanceof DeadEnd) return first;
    throw error;
  }
}

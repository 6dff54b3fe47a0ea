import { type Row, ToolError } from '#recipes';
import { isBlank } from '../values/text.js';
import { bestReader } from './fields.js';
import { placesIn } from './locate.js';
import { readAll, type Reading } from './proposals.js';
import type { Layout } from './types.js';

/** Some may turn out to be headings. */
const PLACES_READ = 15;

function rowsOf({ shape, page, sightings, fields }: Layout): Row[] {
  const places = placesIn(shape, [page]).slice(0, PLACES_READ);
  const columns = fields.map((field): Reading[] => {
    const known = sightings.map(({ place, row }) => ({ place, value: row[field] }));
    const best = bestReader(field, known, [...known.map(({ place }) => place), ...places]);
    return best ? readAll(best.reader, places) : [];
  });
  const rowAt = (at: number): Row =>
    Object.fromEntries(
      fields.map((field, column) => {
        const value = columns[column]![at];
        return [field, value === undefined || typeof value === 'symbol' ? null : value];
      }),
    );
  return places
    .map((_, at) => rowAt(at))
    .filter((row) => Object.values(row).filter(isBlank).length * 2 <= fields.length);
}

/** The top of the list that holds the sample, by each field's likeliest reader. It is for a first look, and proves nothing. */
export function firstRowsOf(layout: Layout): Row[] {
  try {
    return rowsOf(layout);
  } catch (error) {
    // The compiler meets the same obstacle, and may find a way round it.
    if (error instanceof ToolError) return [];
    throw error;
  }
}

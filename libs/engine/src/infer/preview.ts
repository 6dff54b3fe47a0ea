import type { Json, Page, Row } from '#recipes';
import { ownFieldsOf } from './choice/own-fields.js';
import type { RankedListing } from './choice/ranking.js';
import { valuesOf } from './choice/values.js';

/** Each field's value in each row of a listing, as far as it is known. */
export type Preview = Record<string, Json[]>;

export function previewOf({ matches, listing }: RankedListing, page: Page): Preview {
  const found = (matches.length > 0 ? matches : ownFieldsOf(listing)).filter(({ verdict }) => verdict !== 'unknown');
  return Object.fromEntries(
    found.map(({ wanted, candidates }) => [wanted.name, valuesOf(wanted, candidates[0]!.column, page, false).values]),
  );
}

/** The rows at these places, for an option of a question. */
export function rowsAt(preview: Preview, places: number[]): Row[] {
  return places.map((at) => Object.fromEntries(Object.entries(preview).map(([name, values]) => [name, values[at]!])));
}

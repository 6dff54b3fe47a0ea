import { textOf, type Json, type Row } from '#recipes';
import { pageOf, responsesOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { contains } from '../page/dom.js';
import type { View } from '../solve/view.js';
import { Screen } from '../page/screen.js';
import { sameValue } from '../values/compare.js';
import { isDash } from '../values/text.js';
import { booleansOf, numbersOf } from './choice/shapes.js';
import { listingsOn } from './listings/listings.js';
import type { Listing } from './listings/types.js';
import type { Preview } from './preview.js';

/** The list or record that holds a user's sample, with its columns and their names. */
export interface SampleListing {
  screen: Screen;
  listing: Listing;
  /** A copy of each row of the sample that it has, and that row's place in it. */
  placed: { row: Row; at: number }[];
}

export function listingOfSample(moments: Moment[], { at, layout }: View): SampleListing | undefined {
  const { returns, sightings } = layout;
  const screen = new Screen(pageOf(moments[at]!));
  const placeIn = (rows: Listing['rows'], sighting: number): number => {
    const { nodes } = sightings[sighting]!.place;
    if (returns === 'record') return 0;
    return rows.findIndex((row) =>
      row.some((each) => contains(each, nodes![0]!) && textOf(each).length <= 2 * textOf(nodes!).length),
    );
  };
  const listing = listingsOn(screen, returns, { responses: responsesOf(moments) }).findLast(
    ({ rows }) => placeIn(rows, 0) >= 0,
  );
  if (!listing) return undefined;
  const placed = sightings.map(({ row }, sighting) => ({ row: { ...row }, at: placeIn(listing.rows, sighting) }));
  return { screen, listing, placed: placed.filter((each) => each.at >= 0) };
}

/** The sample's fields in all rows of its listing. A field that no column has as the sample does is left out. */
export function previewOfSample({ screen, listing, placed }: SampleListing, fields: string[]): Preview {
  const readings = listing.columns.flatMap((column): Json[][] => [
    column.texts.map((text) => (text === '' || isDash(text) ? null : text)),
    ...[numbersOf(column, screen.page), booleansOf(column)].filter((values) => values !== undefined),
  ]);
  return Object.fromEntries(
    fields.flatMap((field) => {
      const values = readings.find((each) => placed.every(({ row, at }) => sameValue(row[field], each[at])));
      return values ? [[field, values]] : [];
    }),
  );
}

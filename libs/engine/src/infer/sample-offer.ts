import { textOf, type Row } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { contains } from '../page/dom.js';
import type { View } from '../solve/view.js';
import { Screen } from '../page/screen.js';
import { offersOn } from './offers/offers.js';
import type { Offer } from './offers/types.js';
import { responsesOf } from './task-goal.js';

/** The list or record that holds a user's sample, with its columns and their names. */
export interface SampleOffer {
  screen: Screen;
  offer: Offer;
  /** A copy of each row of the sample that it has, and that row's place in it. */
  placed: { row: Row; at: number }[];
}

export function offerOfSample(moments: Moment[], { at, layout }: View): SampleOffer | undefined {
  const { returns, sightings } = layout;
  const screen = new Screen(pageOf(moments[at]!));
  const placeIn = (rows: Offer['rows'], sighting: number): number => {
    const { nodes } = sightings[sighting]!.place;
    if (returns === 'record') return 0;
    return rows.findIndex((row) =>
      row.some((each) => contains(each, nodes![0]!) && textOf(each).length <= 2 * textOf(nodes!).length),
    );
  };
  const offer = offersOn(screen, returns, { responses: responsesOf(moments) }).findLast(
    ({ rows }) => placeIn(rows, 0) >= 0,
  );
  if (!offer) return undefined;
  const placed = sightings.map(({ row }, sighting) => ({ row: { ...row }, at: placeIn(offer.rows, sighting) }));
  return { screen, offer, placed: placed.filter((each) => each.at >= 0) };
}

import { textOf, ToolError } from '#recipes';
import type { BuildContext, BuildRequest } from '../build/types.js';
import { pageOf } from '../capture/pages.js';
import type { Capture } from '../capture/types.js';
import { contains } from '../compile/html/dom.js';
import { taskOf } from '../compile/task.js';
import { findView } from '../compile/view.js';
import { Screen } from '../explore/screen.js';
import { NOBODY } from '../questions/types.js';
import { matchFields } from './choice/match.js';
import { fillField } from './fill.js';
import { offersOn } from './offers/offers.js';
import type { Offer } from './offers/types.js';
import { Doubts } from './questions.js';
import { responsesOf } from './task-goal.js';
import { wishOf } from './wish/wish.js';

/** Gives the sample the fields that the request names besides, found by their names in the sample's own rows. */
export async function withAddedFields(
  request: BuildRequest,
  capture: Capture,
  context: BuildContext,
): Promise<Capture> {
  // The sample alone says which fields there are, whatever the task calls them.
  if (request.fields === undefined) return capture;
  const task = taskOf(request);
  const wish = wishOf(request);
  const added = wish.fields.filter(({ name }) => !task.fields.includes(name));
  if (added.length === 0) return capture;
  const view = findView(capture.moments, task);
  if (!view) throw new ToolError('build_failed', 'No page shows the sample, so no field can be added by its name.');
  const { returns, sightings } = view.layout;
  const page = pageOf(capture.moments[view.at]!);
  const seen = sightings.map(({ place }) => place.nodes?.[0]);
  const rowOf = (rows: Offer['rows'], at: number): number =>
    returns === 'record'
      ? 0
      : rows.findIndex((row) =>
          row.some(
            (each) =>
              contains(each, seen[at]!) && textOf(each).length <= 2 * textOf(sightings[at]!.place.nodes!).length,
          ),
        );
  const offer = offersOn(new Screen(page), returns, { responses: responsesOf(capture.moments) }).findLast(
    ({ rows }) => rowOf(rows, 0) >= 0,
  );
  if (!offer)
    throw new ToolError('build_failed', "The sample's rows are not in a list whose values can be told by their names.");

  const doubts = new Doubts(context.asker ?? NOBODY, task.text);
  const placed = sightings
    .map(({ row }, at) => ({ row: { ...row }, at: rowOf(offer.rows, at) }))
    .filter(({ at }) => at >= 0);
  const notes: string[] = [];
  for (const match of matchFields(added, offer, wish, page)) {
    const { values, note } = await fillField(match, page, doubts);
    for (const { row, at } of placed) row[match.wanted.name] = values[at]!;
    notes.push(note);
  }
  return {
    ...capture,
    inferred: { inputs: task.inputs, sample: placed.map(({ row }) => row), returns, filters: [], notes },
  };
}

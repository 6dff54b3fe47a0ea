import { textOf, ToolError, type Json, type Page } from '#recipes';
import { pageOf, responsesOf } from '../capture/pages.js';
import type { Capture, Moment } from '../capture/types.js';
import { piecesOf } from '../explore/addresses.js';
import { Clues } from '../explore/clues.js';
import type { Stop } from '../explore/types.js';
import { contains } from '../page/dom.js';
import type { Listing } from '../page/listings.js';
import { Screen } from '../page/screen.js';
import type { Asker } from '../questions/types.js';
import type { Layout, Sighting } from '../solve/types.js';
import { findView } from '../solve/view.js';
import { taskOf } from '../spec/task.js';
import type { BuildRequest } from '../spec/types.js';
import { sameValue } from '../values/compare.js';
import { isDash, unique } from '../values/text.js';
import { keptBy, type Condition } from './choice/conditions.js';
import { listingsOn } from './choice/listings.js';
import { matchFields } from './choice/match.js';
import { openQualifiers } from './choice/qualifiers.js';
import { booleansOf, numbersOf } from './choice/shapes.js';
import type { Preview } from './choice/values.js';
import { Picking } from './picking.js';
import { Doubts } from './questions.js';
import { parseSentence } from './sentence/sentence.js';

/** The place of a sample's row in a listing, or -1. */
function placeIn({ rows, returns }: Listing, { place: { nodes } }: Sighting): number {
  if (returns === 'record') return 0;
  return rows.findIndex((row) =>
    row.some((each) => contains(each, nodes![0]!) && textOf(each).length <= 2 * textOf(nodes!).length),
  );
}

/** Several of the sample's rows lie in one of its own, so its columns tell no such rows apart. */
function listsSections(listing: Listing, { sightings }: Layout): boolean {
  const places = sightings.map((each) => placeIn(listing, each)).filter((at) => at >= 0);
  return listing.returns === 'list' && unique(places).length < places.length;
}

/** The sample's fields in all rows of its listing, as far as a column has them as the sample does. */
function previewOf(listing: Listing, { sightings, fields }: Layout, page: Page): Preview {
  const readings = listing.columns.flatMap((column): Json[][] => [
    column.texts.map((text) => (text === '' || isDash(text) ? null : text)),
    ...[numbersOf(column, page), booleansOf(column)].filter((values) => values !== undefined),
  ]);
  const placed = sightings.map((each) => ({ ...each, at: placeIn(listing, each) })).filter(({ at }) => at >= 0);
  const valuesOf = (field: string): Preview[string] =>
    readings.find((each) => placed.every(({ row, at }) => sameValue(row[field], each[at]))) ??
    listing.rows.map((_, row) => placed.find(({ at }) => at === row)?.row[field]);
  return Object.fromEntries(fields.map((field) => [field, valuesOf(field)]));
}

/** The whole way to the sample as one move. The site was told of what was picked on it or stands in its last queries. */
function stopAt(page: Page, moments: Moment[], clues: Clues): Stop {
  const picked = moments.flatMap(({ action, control }) => {
    if (action.op === 'choose' || action.op === 'fill') return action.value;
    return control?.type === 'checkbox' ? (control.name ?? '') : (clues.qualifierIn(control?.text ?? '') ?? []);
  });
  const { url, exchanges } = moments.at(-1)!;
  const sent = [url, ...exchanges.map((each) => each.url)].flatMap(piecesOf).filter((piece) => piece.includes('='));
  const marks = [...picked, ...sent].map((name) => ({ kind: 'word' as const, name }));
  const move = { key: '', about: '', gestures: [], promise: 0, marks };
  const finding = { scent: 1, isWhole: true, hasAllRows: true, rowCount: 0 };
  return { move, moments, url, depth: 0, screen: new Screen(page), marks, finding };
}

/**
 * Adds what a request says besides its sample: fields, which are found by their names in the sample's rows, and parts of
 * the task that nothing on the way applied. Such a part is a condition where one column plainly holds it and the sample
 * agrees. It is a question where it speaks of a column by which rows would be dropped, or leaves rows out by its very form.
 */
export async function withWhatTaskAdds(request: BuildRequest, capture: Capture, asker: Asker): Promise<Capture> {
  const { moments } = capture;
  const task = taskOf(request);
  // The sample alone says which fields there are, whatever the task calls them.
  const added = request.fields ? parseSentence(request).fields.filter(({ name }) => !task.fields.includes(name)) : [];
  const view = task.returns === 'record' && added.length === 0 ? undefined : findView(moments, task);
  const page = view && pageOf(moments[view.at]!);
  const listings = page ? listingsOn(page, view.layout.returns, responsesOf(moments)) : [];
  const showing = listings.filter((each) => placeIn(each, view!.layout.sightings[0]!) >= 0);
  const listing = showing.findLast((each) => !listsSections(each, view!.layout)) ?? showing.at(-1);
  if (!page || !listing) {
    if (added.length === 0) return capture;
    throw new ToolError('build_failed', 'No list with named values shows the sample, so no field can be added to it.');
  }

  const placed = view.layout.sightings
    .map((each) => ({ row: { ...each.row }, at: placeIn(listing, each) }))
    .filter(({ at }) => at >= 0);
  const preview = previewOf(listing, view.layout, page);
  const picking = new Picking(listing, [...listing.rows.keys()], preview, page, new Doubts(asker, task));
  for (const match of matchFields(added, listing, parseSentence(request), page)) {
    const values = await picking.fill(match);
    for (const { row, at } of placed) row[match.wanted.name] = values[at]!;
  }

  const fields = [...task.fields, ...added.map(({ name }) => name)];
  const clues = new Clues({ ...task, fields });
  const stop = stopAt(page, moments.slice(0, view.at + 1), clues);
  const fitsSample = (condition: Condition): boolean => placed.every(({ at }) => keptBy(condition, [at]).length > 0);
  const dropsRows = (condition: Condition): boolean => keptBy(condition, picking.kept).length < picking.kept.length;
  const sentence = parseSentence({ task: task.text, fields });
  for (const qualifier of listing.returns === 'list' ? openQualifiers(stop, picking, sentence, clues) : []) {
    // The sample itself shows which section is meant.
    const fitting = listsSections(listing, view.layout) ? [] : qualifier.proposed.filter(fitsSample);
    if (qualifier.isExplicit || fitting.some((each) => qualifier.isPlain || dropsRows(each)))
      await picking.apply(qualifier, fitsSample);
  }
  if (picking.notes.length === 0) return capture;
  const sample = added.length > 0 ? placed.map(({ row }) => row) : undefined;
  const notes = [...(capture.inferred?.notes ?? []), ...picking.notes];
  return { ...capture, inferred: { ...picking.result(), inputs: task.inputs, sample, notes } };
}

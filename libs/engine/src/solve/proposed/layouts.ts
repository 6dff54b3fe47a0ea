import type { Page, Place, ProposedReader, Row } from '#recipes';
import type { RowsShape } from '../../probe/types.js';
import type { Proposal } from '../../questions/types.js';
import { dataOf, jsonOf } from '../../runtime/json-of.js';
import { rowsOn } from '../../runtime/onward/signs.js';
import type { Returns, Task } from '../../spec/task.js';
import { isBlank } from '../../values/text.js';
import { htmlLayouts } from '../html/layouts.js';
import { SampleSpots } from '../html/sample-spots.js';
import { jsonLayouts } from '../json/layouts.js';
import { jsonReaders } from '../json/readers.js';
import { fittingReaders } from '../proposals.js';
import type { Layout, Sighting } from '../types.js';
import { completed, proposedFor, readsData } from './readers.js';

/** Undefined where the rows are the compiler's to find. */
export function proposedShape(proposal: ProposedReader, returns: Returns): RowsShape | undefined {
  const { rows, run, embedded } = proposal;
  if (rows === undefined && returns === 'list') return undefined;
  if (readsData(proposal)) return { op: 'map', path: rows ?? '$', ...(embedded && { embedded }) };
  return { op: 'select', ...(rows !== undefined && { rows }), ...(run && { run }) };
}

/** The page is of the kind that the proposal reads. */
export function isFor(proposal: ProposedReader, page: Page): boolean {
  if (!readsData(proposal)) return jsonOf(page) === undefined;
  return proposal.rows === undefined || (dataOf(page) === undefined) === (proposal.embedded !== undefined);
}

/** The compiler's own layouts of the kind that the proposal reads. */
export function ownLayouts(page: Page, task: Task, returns: Returns, proposal: ProposedReader): Layout[] {
  return (readsData(proposal) ? jsonLayouts : htmlLayouts)(page, task, returns);
}

/** Tells whether a place has a row's value: by the proposed reader, or else by its being there at all. */
export function holding(page: Page, proposal: ProposedReader): (place: Place, row: Row, field: string) => boolean {
  const spots = new SampleSpots(page);
  return (place, row, field) => {
    const [reader, value] = [proposedFor(field, proposal), row[field]];
    if (reader) return completed(reader, [{ place, value }]).length > 0;
    if (isBlank(value)) return true;
    if (place.json !== undefined) return jsonReaders(place, field, value!).length > 0;
    return place.nodes
      ? spots.costIn(place, row, field) !== undefined
      : fittingReaders(field, [{ place, value }]).length > 0;
  };
}

function layoutAt(shape: RowsShape, page: Page, task: Task, returns: Returns, proposal: Proposal): Layout[] {
  const holds = holding(page, proposal);
  const free = new Set(rowsOn(page, shape));
  const proposed = task.fields.filter((field) => proposedFor(field, proposal));
  const others = task.fields.filter((field) => !proposed.includes(field));
  const lacking = new Set<string>();
  const sightings = task.sample.flatMap((row): Sighting[] => {
    const filled = task.fields.filter((field) => !isBlank(row[field]));
    let best: { place: Place; lacks: string[] } | undefined;
    for (const place of free) {
      if (!proposed.every((field) => holds(place, row, field))) continue;
      const lacks = others.filter((field) => !holds(place, row, field));
      if (lacks.length < (best?.lacks.length ?? filled.length)) best = { place, lacks };
      if (best?.lacks.length === 0) break;
    }
    if (!best) return [];
    free.delete(best.place);
    for (const field of best.lacks) lacking.add(field);
    return [{ row, place: best.place }];
  });
  const fields = task.fields.filter((field) => !lacking.has(field));
  return sightings.length > 0 && fields.length > 0
    ? [{ page, returns, shape, sightings, fields, cost: 0, proposal }]
    : [];
}

/** Where a page has the sample, if it is read as proposed. */
export function proposedLayouts(page: Page, task: Task, returns: Returns, proposal: Proposal): Layout[] {
  if (!isFor(proposal, page)) return [];
  const shape = proposedShape(proposal, returns);
  const found = shape ? layoutAt(shape, page, task, returns, proposal) : [];
  if (found.length > 0 || proposal.rows !== undefined) return found;

  const holds = holding(page, proposal);
  const proposed = task.fields.filter((field) => proposedFor(field, proposal));
  return ownLayouts(page, task, returns, proposal)
    .filter(({ sightings }) => sightings.every(({ place, row }) => proposed.every((field) => holds(place, row, field))))
    .map((layout) => ({
      ...layout,
      fields: task.fields.filter((field) => proposed.includes(field) || layout.fields.includes(field)),
      proposal,
    }));
}

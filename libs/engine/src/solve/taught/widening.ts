import { selectAll, type Page, type Place } from '#recipes';
import { lookOf } from '../../page/sums.js';
import type { Task } from '../../spec/task.js';
import { unique } from '../../values/text.js';
import type { Extent } from '../extent.js';
import type { Shown } from '../html/list-ends.js';
import { shapeOfRows, sortRows } from '../html/membership.js';
import { passing, type Narrowing } from '../narrowing.js';
import { isSectionLocal } from '../sections.js';
import type { Layout } from '../types.js';
import type { TaughtSighting } from './sightings.js';

function isSelected(rows: string, { page, nodes }: Place): boolean {
  return selectAll(rows, page.html).includes(nodes![0]!);
}

/** The rows that are missing for the same reason: those of its own list, or among the found ones those of its look. */
function peersOf(missing: TaughtSighting, rows: string, layout: Layout, shown: Shown[]): Place[] {
  const found = new Set(shown.flatMap(({ page }) => selectAll(rows, page.html)));
  const lists = new Set([...found].map(({ parent }) => parent));
  const look = lookOf(missing.place.nodes!);
  return sortRows({ ...layout, page: missing.place.page, sightings: [missing] }, shown).rows.filter(
    ({ nodes }) => !found.has(nodes![0]!) && (!lists.has(nodes![0]!.parent) || lookOf(nodes!) === look),
  );
}

/** A filter that names what it leaves out was wrong about that. One that names what it keeps is the task's own. */
function mayYield({ name, tests }: Narrowing): boolean {
  return isSectionLocal(name) || tests.every(({ is }) => is === 'different' || is === 'filled');
}

/** Takes in the corrected rows that the extent lacks, each with its like. */
export function widened(extent: Extent, taught: TaughtSighting[], layout: Layout, pages: Page[], task: Task): Extent {
  if (taught.length === 0 || layout.returns === 'record') return extent;
  const places = taught.map(({ place }) => place);
  const filters = extent.filters.filter((each) => !mayYield(each) || passing(each, places).length === places.length);
  let { shape } = extent;
  for (const sighting of taught) {
    if (shape.op !== 'select' || isSelected(shape.rows!, sighting.place)) continue;
    const all = unique([sighting.place.page, ...pages], ({ text }) => text);
    const shown = all.map((page) => ({ page, input: { url: page.url } }));
    const peers = [sighting.place, ...peersOf(sighting, shape.rows!, layout, shown)];
    shape = { ...shape, rows: `${shape.rows}, ${shapeOfRows(peers, all, task).rows}` };
  }
  return { ...extent, shape, filters };
}

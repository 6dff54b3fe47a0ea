import type { Page, Place } from '#recipes';
import type { RowsShape } from '../probe/types.js';
import { rowsOn } from '../runtime/onward/signs.js';
import { htmlLayouts } from './html/layouts.js';
import { dataOf } from '../runtime/json-of.js';
import { jsonLayouts } from './json/layouts.js';
import { proposedLayouts } from './proposed/layouts.js';
import { readsData } from './proposed/readers.js';
import type { Returns, Task } from '../spec/task.js';
import { compareLayouts, type Layout } from './types.js';

/** A caller's reader takes the place of the compiler's own layouts of its kind. A guess comes before them. */
function layoutsOf(own: typeof htmlLayouts, page: Page, task: Task, returns: Returns): Layout[] {
  const { reader } = task;
  if (!reader || readsData(reader) !== (own === jsonLayouts)) return own(page, task, returns);
  return [...proposedLayouts(page, task, returns, reader), ...(reader.isGuess ? own(page, task, returns) : [])];
}

/** Where a page shows the sample, best first. */
export function locateShown(page: Page, task: Task, returns: Returns): Layout[] {
  return layoutsOf(htmlLayouts, page, task, returns).sort(compareLayouts);
}

/** Where a response has the sample, as markup or as JSON, best first. */
export function locate(page: Page, task: Task, returns: Returns): Layout[] {
  const data = layoutsOf(jsonLayouts, page, task, returns);
  // XML may also be the wrapping of a piece of a page.
  const mayBeMarkup = page.format === 'xml' && !data.some((layout) => hasWholeSample(layout, task));
  const shown = mayBeMarkup || dataOf(page) === undefined ? layoutsOf(htmlLayouts, page, task, returns) : [];
  return [...shown, ...data].sort(compareLayouts);
}

export function hasWholeSample({ sightings, fields }: Layout, task: Task): boolean {
  return sightings.length === task.sample.length && fields.length === task.fields.length;
}

/** A page of another kind has no rows of this shape. */
export function placesIn(shape: RowsShape, pages: Page[]): Place[] {
  return pages.length === 1 ? rowsOn(pages[0]!, shape) : pages.flatMap((page) => rowsOn(page, shape));
}

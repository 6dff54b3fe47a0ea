import type { Page, Place } from '#recipes';
import type { RowsShape } from '../probe/types.js';
import { rowsOn } from '../runtime/onward/signs.js';
import { htmlLayouts } from './html/layouts.js';
import { jsonOf } from '../runtime/json-of.js';
import { jsonLayouts } from './json/layouts.js';
import { proposedLayouts } from './proposed/layouts.js';
import { readsData } from './proposed/readers.js';
import type { Returns, Task } from '../spec/task.js';
import { compareLayouts, type Layout } from './types.js';

/** Where a page shows the sample, best first. */
export function locateShown(page: Page, task: Task, returns: Returns): Layout[] {
  const { reader } = task;
  const isProposed = reader && !readsData(reader);
  return (isProposed ? proposedLayouts(page, task, returns, reader) : htmlLayouts(page, task, returns)).sort(
    compareLayouts,
  );
}

/** Where a response has the sample, as markup or as JSON, best first. */
export function locate(page: Page, task: Task, returns: Returns): Layout[] {
  const { reader } = task;
  const shown = jsonOf(page) === undefined ? locateShown(page, task, returns) : [];
  const isProposed = reader && readsData(reader);
  const inData = isProposed ? proposedLayouts(page, task, returns, reader) : jsonLayouts(page, task, returns);
  return [...shown, ...inData].sort(compareLayouts);
}

/** A page of another kind has no rows of this shape. */
export function placesIn(shape: RowsShape, pages: Page[]): Place[] {
  return pages.length === 1 ? rowsOn(pages[0]!, shape) : pages.flatMap((page) => rowsOn(page, shape));
}

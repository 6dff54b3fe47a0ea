import type { Page, Place } from '#recipes';
import type { RowsShape } from '../probe/types.js';
import { rowsOn } from '../runtime/onward/signs.js';
import { htmlLayouts } from './html/layouts.js';
import { jsonOf } from '../runtime/json-of.js';
import { jsonLayouts } from './json/layouts.js';
import type { Returns, Task } from '../spec/task.js';
import { compareLayouts, type Layout } from './types.js';

/** Where a page shows the sample, best first. */
export function locateShown(page: Page, task: Task, returns: Returns): Layout[] {
  return htmlLayouts(page, task, returns).sort(compareLayouts);
}

/** Where a response has the sample, as markup or as JSON, best first. */
export function locate(page: Page, task: Task, returns: Returns): Layout[] {
  const shown = jsonOf(page) === undefined ? htmlLayouts(page, task, returns) : [];
  return [...shown, ...jsonLayouts(page, task, returns)].sort(compareLayouts);
}

/** A page of another kind has no rows of this shape. */
export function placesIn(shape: RowsShape, pages: Page[]): Place[] {
  return pages.length === 1 ? rowsOn(pages[0]!, shape) : pages.flatMap((page) => rowsOn(page, shape));
}

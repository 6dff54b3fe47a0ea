import type { Page } from '#recipes';
import type { Task } from '../spec/task.js';
import { hasWholeSample, locate } from './locate.js';
import type { Layout } from './types.js';

/** Where an export has every row and field of the sample. Any other answer has none. */
export function layoutsInExport(page: Page | undefined, task: Task, returns = task.returns ?? 'list'): Layout[] {
  if (page?.status !== 200 || !page.format) return [];
  return locate(page, task, returns).filter((layout) => layout.shape.op === 'map' && hasWholeSample(layout, task));
}

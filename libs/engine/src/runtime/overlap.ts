import { isDeepStrictEqual } from 'node:util';
import { type RowCollector, ToolError } from '#recipes';

type Added = ReturnType<RowCollector['add']>;

/** Takes from the rows that a view added, which begin at `start`, those that the view before had too. */
export function dropOverlap(collector: RowCollector, start: number, added: Added): Added {
  const { rows } = collector;
  const size = rows.length - start;
  const isRepeated = (count: number): boolean =>
    rows.slice(start, start + count).every((row, at) => isDeepStrictEqual(row, rows[start - count + at]));
  let count = Math.min(size, start);
  while (count > 0 && !isRepeated(count)) count--;
  // Where a condition leaves rows out, those in both views may be among them.
  if (count === 0 && start > 0 && size > 0 && size === added.read) {
    throw new ToolError('recipe_failed', 'two views of the list have no row in common, so rows may lie between them');
  }
  rows.splice(start, count);
  collector.records -= count;
  return { read: added.read, isRepeat: added.isRepeat || (size > 0 && count === size) };
}

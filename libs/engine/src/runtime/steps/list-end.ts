import { type ListPages, type Row, ToolError } from '#recipes';
import { rowsNotIn } from '../../values/compare.js';
import { UnmetExpectation } from '../failures.js';
import type { Frame } from '../frame.js';
import type { Surroundings, TaskStep } from './types.js';

/** How sites refuse a page past the end, or past the last that they show. */
const NO_SUCH_PAGE = new Set(['recipe_failed', 'not_found', 'invalid_input']);

/** Holds an export that is longer than any that was proved to the one page of its list on which a further row would be. */
export function compileListEnd(pages: ListPages, provedRows: number, surroundings: Surroundings): TaskStep {
  const readPage = surroundings.compileInner(pages.steps);

  async function rowsOfPage(index: number, frame: Frame): Promise<Row[]> {
    const inner = frame.inner();
    inner.scope.vars[pages.as] = pages.start + index * pages.step;
    try {
      await readPage(inner);
    } catch (error) {
      if (!(pages.size && error instanceof ToolError && NO_SUCH_PAGE.has(error.code))) throw error;
    }
    return inner.rows.map(({ fields }) => fields);
  }

  return {
    kind: 'task',
    async run(frame) {
      const exported = frame.rows.map(({ fields }) => fields);
      const { length } = exported;
      if (frame.hasMore || length <= provedRows) return;
      const { size = Infinity } = pages;
      const shown = await rowsOfPage(Math.floor(length / size), frame);
      const beyond = shown.length - (length % size);
      // A site may answer a page past the end with its first or its last.
      if (beyond > 0 && rowsNotIn(shown, exported, Object.keys(shown[0]!)).length >= beyond)
        throw new UnmetExpectation('recipe_failed', `the export ends after ${length} rows, and the list goes on`);
    },
  };
}

import pLimit from 'p-limit';
import { type EachStep, type Step, ToolError, TwoReadings } from '#recipes';
import type { FoundRow, Frame } from '../frame.js';
import type { Surroundings, TaskStep } from './types.js';
import { isBlank, isCutShort } from '../../values/text.js';

const DEFAULT_CONCURRENCY = 4;
const WITHOUT_BROWSER = new Set<Step['op']>(['http', 'map', 'select', 'expect']);

export function compileEach(step: EachStep, surroundings: Surroundings): TaskStep {
  const program = surroundings.compileInner(step.steps);
  const concurrency = usesBrowser(step.steps) ? 1 : (step.concurrency ?? DEFAULT_CONCURRENCY);
  const added = namesIn(step.steps, 'fields');
  const listed = Object.entries(step.listed ?? {});
  const later = JSON.stringify(surroundings.after);
  const feedsLaterStep = [...added, ...namesIn(step.steps, 'locals')].some((name) => later.includes(`row.${name}`));

  async function visit(frame: Frame, row: FoundRow, index: number): Promise<FoundRow> {
    const shown = listed.map(([field, local]) => [field, row.locals[local] ?? null] as const);
    if (shown.length > 0 && shown.every(([, value]) => !isBlank(value) && !isCutShort(value)))
      return { fields: { ...row.fields, ...Object.fromEntries(shown) }, locals: row.locals };
    const inner = frame.inner({ ...frame.scope.row, ...row.locals, ...row.fields });
    try {
      await program(inner);
    } catch (error) {
      const doubt = TwoReadings.behind(error);
      if (doubt) doubt.row = { ...row.fields, ...doubt.row };
      throw error;
    }
    const [record] = inner.rows;
    if (!record || inner.rows.length > 1) {
      throw new ToolError('recipe_failed', `row ${index + 1} gave ${inner.rows.length} records instead of one`);
    }
    return { fields: { ...row.fields, ...record.fields }, locals: { ...row.locals, ...record.locals } };
  }

  return {
    kind: 'task',
    async run(frame) {
      const wanted = frame.isTopLevel ? frame.run.options.fields : undefined;
      if (wanted && !feedsLaterStep && !added.some((name) => wanted.includes(name))) return;
      if (frame.rows.length > (step.most ?? Infinity))
        throw new ToolError(
          'invalid_input',
          `the input finds ${frame.rows.length} records, and at most ${step.most} are opened`,
        );
      const queue = pLimit(concurrency);
      const visitOrStop = (row: FoundRow, index: number): Promise<FoundRow> =>
        visit(frame, row, index).catch((error: unknown) => {
          queue.clearQueue();
          throw error;
        });
      frame.rows = await Promise.all(frame.rows.map((row, index) => queue(visitOrStop, row, index)));
    },
  };
}

/** A run has one tab, so rows that need it take turns. */
function usesBrowser(steps: readonly Step[]): boolean {
  return steps.some((step) => {
    if (step.op === 'each') return usesBrowser(step.steps);
    return step.op === 'lookup' ? usesBrowser(step.refresh ?? []) : !WITHOUT_BROWSER.has(step.op);
  });
}

function namesIn(steps: readonly Step[], part: 'fields' | 'locals'): string[] {
  return steps.flatMap((step) => {
    if (step.op === 'each') return namesIn(step.steps, part);
    return step.op === 'map' || step.op === 'select' ? Object.keys(step[part] ?? {}) : [];
  });
}

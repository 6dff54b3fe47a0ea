import { messageOf, ToolError, type ActionStep } from '#recipes';
import type { Engine } from '../engine.js';
import type { Access } from '../runtime/types.js';
import { Recorder } from './recorder.js';
import type { Capture, Moment } from './types.js';

/** Failures that are not the recording's fault. */
const PASSED_ON = new Set(['site_unavailable', 'forbidden', 'cancelled', 'timeout', 'browser_unavailable']);

export function describeAction(step: ActionStep): string {
  if (step.op === 'goto') return `open ${step.url.split('?')[0]}`;
  if (step.op === 'press') return `press ${step.key}`;
  return step.target ? `${step.op} ${[step.target[0]].flat().join(' ')}` : step.op;
}

function checkAnswered({ exchanges }: Moment): void {
  const page = exchanges.findLast(({ kind }) => kind === 'document');
  if (!page || page.status < 400) return;
  const code = page.status >= 500 || page.status === 429 ? 'site_unavailable' : 'recipe_failed';
  throw new ToolError(code, `${page.url.split('?')[0]} answered with status ${page.status}`);
}

/** Does the actions again in a fresh browser context. */
export function replay(
  actions: ActionStep[],
  engine: Engine,
  access: Access,
  report: (line: string) => void,
): Promise<Capture> {
  return engine.withTab(access, async (tab) => {
    const recorder = new Recorder(tab, access.site);
    for (const [index, action] of actions.entries()) {
      report(describeAction(action));
      try {
        checkAnswered(await recorder.perform(action, index === actions.length - 1));
      } catch (error) {
        access.signal.throwIfAborted();
        if (error instanceof ToolError && PASSED_ON.has(error.code)) throw error;
        const where = `action ${index + 1} of ${actions.length} (${describeAction(action)})`;
        throw new ToolError('recording_failed', `The recording does not replay at ${where}: ${messageOf(error)}`);
      }
    }
    return { moments: recorder.moments };
  });
}

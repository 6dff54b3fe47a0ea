import { type ActionStep, ToolError } from '#recipes';
import type { Task } from '../spec/task.js';
import type { Act } from '../write/player.js';
import { Binder, type ShownInput } from './binder.js';
import type { Script } from './types.js';
import { isKey } from './variants.js';

/** The inputs that no action gives to the site. */
export function unentered(acts: Act[], task: Task): string[] {
  const { entries } = new Binder(acts, task);
  return Object.keys(task.inputs).filter((name) => !entries.some(({ input }) => input === name));
}

export function correctionsOf(acts: Act[], task: Task): Map<number, ActionStep> {
  return new Binder(acts, task).corrections;
}

export function shownInRows(acts: Act[], task: Task, picking: string[]): ShownInput[] {
  const { shown, entries } = new Binder(acts, task, picking);
  return shown.filter(({ at }) => !entries.some((entry) => entry.at === at && entry.kind === 'pick'));
}

export function scriptOf(
  acts: Act[],
  task: Task,
  passes: Pick<Script, 'reads' | 'earlier'>,
  picking: string[],
): Script {
  const [missing] = unentered(acts, task);
  if (missing !== undefined) {
    const value = JSON.stringify(task.inputs[missing]).slice(0, 80);
    throw new ToolError(
      'build_failed',
      `The input ${missing} (${value}) is not entered before the request that makes the change. Give each input exactly as it is typed, chosen or clicked`,
    );
  }
  const { steps, entries } = new Binder(acts, task, picking);
  const script = { steps, entries: entries.toSorted((a, b) => a.at - b.at), ...passes, example: task.inputs };
  const key = task.optional?.find((input) => isKey(input, script, acts));
  if (key === undefined) return script;
  throw new ToolError('build_failed', `The input ${key} says which record is meant, so it cannot be optional`);
}

import type { Recipe, Step } from './types.js';
import { Location } from './validation/location.js';
import { isObject, own } from './values.js';

/** `index` is the step's place in the later recipe or, for a removed step, in the earlier one. */
export type StepChange =
  | { kind: 'added'; index: number; after: Step }
  | { kind: 'removed'; index: number; before: Step }
  | { kind: 'changed'; index: number; before: Step; after: Step; properties: string[] };

/** Keeps as many steps as it can, then pairs those with the same `op`. Neither the order of keys nor a short form makes a difference. */
export function diffRecipes(before: Recipe, after: Recipe): StepChange[] {
  const olds = before.steps.map(inLongForm).map(canonical);
  const news = after.steps.map(inLongForm).map(canonical);
  const keptWorth = olds.length + 1;
  const worth = (i: number, j: number): number =>
    olds[i] === news[j] ? keptWorth : before.steps[i]?.op === after.steps[j]?.op ? 1 : -Infinity;

  // The best alignment of the steps from i and from j onward.
  const table = Array.from(olds, (): number[] => []);
  const best = (i: number, j: number): number => table[i]?.[j] ?? 0;
  for (const [i, line] of [...table.entries()].reverse()) {
    for (let j = news.length - 1; j >= 0; j--) {
      line[j] = Math.max(worth(i, j) + best(i + 1, j + 1), best(i + 1, j), best(i, j + 1));
    }
  }

  const changes: StepChange[] = [];
  for (let i = 0, j = 0; ;) {
    const old = before.steps[i];
    const step = after.steps[j];
    if (old && step && best(i, j) === worth(i, j) + best(i + 1, j + 1)) {
      const properties = differences(inLongForm(old), inLongForm(step), new Location());
      if (properties.length > 0) changes.push({ kind: 'changed', index: j, before: old, after: step, properties });
      i++;
      j++;
    } else if (old && best(i, j) === best(i + 1, j)) {
      changes.push({ kind: 'removed', index: i++, before: old });
    } else if (step) {
      changes.push({ kind: 'added', index: j++, after: step });
    } else {
      return changes;
    }
  }
}

/** A target's `"x"` is short for `["x"]`. */
function inLongForm(step: Step): Step {
  return 'target' in step && step.target ? { ...step, target: step.target.map((chain) => [chain].flat()) } : step;
}

function differences(before: unknown, after: unknown, location: Location): string[] {
  if (canonical(before) === canonical(after)) return [];
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return before.flatMap((item, index) => differences(item, after[index], location.at(index)));
  }
  if (!isObject(before) || !isObject(after)) return [location.toString()];
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => differences(own(before, key), own(after, key), location.at(key)));
}

/** JSON in which the order of members makes no difference. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member,
  );
}

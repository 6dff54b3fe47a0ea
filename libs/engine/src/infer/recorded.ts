import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import type { Clues } from '../explore/clues.js';
import type { GoalHelpers } from '../explore/goal.js';
import { Screen } from '../page/screen.js';
import { inputMark, type Stop } from '../explore/types.js';
import type { TaskGoal } from './task-goal.js';

/**
 * A capture that was not made by exploring, as stops, each with what it offers. Its user has shown the way, so each input
 * counts as used.
 */
export async function stopsOf(
  moments: Moment[],
  goal: TaskGoal,
  clues: Clues,
  fetch: GoalHelpers['fetch'],
): Promise<Stop[]> {
  const stops: Stop[] = [];
  for (const [depth, moment] of moments.entries()) {
    const parent = stops.at(-1);
    const screen = new Screen(pageOf(moment));
    const clicked = moment.control && clues.qualifierIn(moment.control.text);
    const marks = [
      ...(depth > 0 || moments.length === 1 ? clues.inputs.map((input) => inputMark(input)) : []),
      ...(parent?.marks.filter(({ kind }) => kind === 'word') ?? []),
      ...(clicked ? [{ kind: 'word' as const, name: clicked }] : []),
    ];
    const move = { key: '', about: moment.action.op, gestures: [], promise: 0, marks };
    const stop = { parent, move, moments: [moment], url: moment.url, depth, screen, marks, finding: goal.examine() };
    await goal.review(stop, { fetch, open: () => Promise.resolve(false), canNarrow: depth < moments.length - 1 });
    stops.push(stop);
  }
  return stops;
}

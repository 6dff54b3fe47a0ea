import { shownAddress } from '../net/addresses.js';
import { unique } from '../values/text.js';
import { optionId } from '../questions/option-id.js';
import { NONE, type Asker, type ClosedQuestion, type Option } from '../questions/types.js';
import type { Clues } from './clues.js';
import type { Explorer } from './explorer.js';
import { pathTo } from './marks.js';
import { isComplete } from './standing.js';
import type { Move, Stop } from './types.js';

export const MAX_GUIDED_STEPS = 12;
const MOVES_OFFERED = 14;
const OUTLINE_LENGTH = 1500;
const HERE = 'here';
const BACK: Option = { id: 'back', label: 'Go back to the page before' };
const MORE: Option = { id: 'more', label: 'Show other controls of this page' };

const keyOf = (step: number): string => `action/${step}`;

/** Whether an earlier attempt at this stage has already searched in vain. */
export function isBeingGuided(asker: Asker): boolean {
  return asker.recall(keyOf(1)) !== undefined;
}

function stayingAt({ screen, url }: Stop): Option {
  const title = screen.headings()[0]?.slice(0, 60) ?? shownAddress(url);
  return { id: HERE, label: `Stay: this page ("${title}") shows what the task asks for` };
}

function optionOf({ about }: Move): Option {
  return {
    id: optionId('do', about),
    label: about
      .replace(/^the /, 'Follow the ')
      .replace(/^a click on/, 'Click')
      .replace(/^(\w+) in /, 'Enter the input $1 in '),
  };
}

async function questionAt(
  stop: Stop,
  step: number,
  options: Option[],
  explorer: Explorer,
  { task }: Clues,
): Promise<ClosedQuestion> {
  const outline = (await explorer.outlineOf(stop)).replace(/^\s*- \/url:.*\n/gm, '').replace(/^ +/gm, '');
  const done = pathTo(stop)
    .slice(1)
    .map(({ move }) => move.about);
  return {
    key: keyOf(step),
    kind: 'action',
    text: `The task is: ${task.text} The inputs are ${JSON.stringify(task.inputs)}. Which action comes next?`,
    evidence: [
      `At ${shownAddress(stop.url)}`,
      `Done so far: ${done.join('; ') || 'nothing'}`,
      outline.slice(0, OUTLINE_LENGTH),
    ].join('\n'),
    options,
    // A sample that is nowhere is likelier wrong than hard to reach, and its user should hear so at once.
    isOptional: task.sample.length > 0,
  };
}

/**
 * Lets whoever answers pick each action, among those that exploring itself would be allowed.
 * Gives the page at which they arrive, or nothing if they give up.
 */
export async function guide(explorer: Explorer, clues: Clues, asker: Asker): Promise<Stop | undefined> {
  const hasSample = clues.task.sample.length > 0;
  let at = explorer.stops[0]!;
  const passed = new Map<Stop, Set<string>>();
  for (let step = 1; step <= MAX_GUIDED_STEPS; step++) {
    const seen = passed.get(at) ?? new Set<string>();
    passed.set(at, seen);
    const left = unique(explorer.everyMoveFrom(at), ({ about }) => about).filter(({ about }) => !seen.has(about));
    const moves = left.slice(0, MOVES_OFFERED);
    const options = [
      ...moves.map(optionOf),
      ...(left.length > moves.length ? [MORE] : []),
      ...(at.parent ? [BACK] : []),
      ...(hasSample ? [] : [stayingAt(at)]),
    ];
    if (options.length === 0) return undefined;
    const answer = await asker.ask(await questionAt(at, step, options, explorer, clues));
    if (answer === NONE) return undefined;
    if (answer === HERE) return at;
    if (answer === BACK.id) at = at.parent!;
    if (answer === MORE.id) for (const { about } of moves) seen.add(about);

    const move = moves.find((each) => optionOf(each).id === answer);
    if (!move) continue;
    seen.add(move.about);
    at = (await explorer.make(move, at)) ?? at;
    if (isComplete(at)) return at;
  }
  return undefined;
}

import { textOf } from '#recipes';
import { shownAddress } from '../net/addresses.js';
import { isAside } from '../page/listings.js';
import { asksForPassword, LoginNeeded } from '../page/sign-in-wall.js';
import { askAmongFew, FEW } from '../questions/few-options.js';
import { NONE, type Asker, type ClosedQuestion, type Option } from '../questions/types.js';
import type { Task } from '../spec/task.js';
import { asText, unique } from '../values/text.js';
import type { Clues } from './clues.js';
import type { Explorer } from './explorer.js';
import { pathTo } from './marks.js';
import { offerOf, offersOf, type Offer } from './offers.js';
import { isComplete } from './standing.js';
import type { Stop } from './types.js';

const MAX_GUIDED_STEPS = 12;
const LINES_SHOWN = 8;
const LINE_LENGTH = 100;
const HERE = 'here';
const BACK: Option = { id: 'back', label: 'Go back to the page before' };
const SIGN_IN: Option = { id: 'sign-in', label: 'Stop: the task needs a login' };

const keyOf = (step: number): string => `action/${step}`;

/** Whether an earlier attempt at this stage has already searched in vain. */
export function isBeingGuided(asker: Asker): boolean {
  return asker.recall(keyOf(1)) !== undefined;
}

function stayingAt({ screen, url }: Stop): Option {
  const title = screen.headings()[0]?.slice(0, 60) ?? shownAddress(url);
  return { id: HERE, label: `Stay: this page ("${title}") shows what the task asks for` };
}

/** What a visitor would take in at a glance. */
function glanceAt({ screen }: Stop): string[] {
  const texts = screen
    .visible('h1, h2, h3, p, li, tr, button')
    .filter((element) => !isAside(element))
    .map((element) => textOf(element).slice(0, LINE_LENGTH));
  return unique(texts.filter(Boolean)).slice(0, LINES_SHOWN);
}

function questionAt(stop: Stop, key: string, offers: Offer[], task: Task): ClosedQuestion {
  const done = pathTo(stop)
    .slice(1)
    .map(({ move }) => move.about);
  const inputs = Object.entries(task.inputs).map(([name, value]) => `${name} is "${asText(value)}"`);
  const example = inputs.length > 0 ? ` In the example, ${inputs.join(' and ')}.` : '';
  return {
    key,
    kind: 'action',
    text: `The task is: ${task.text}${example} Its rows were not found yet. Which step leads to them?`,
    evidence: [
      `At ${shownAddress(stop.url)}${done.length > 0 ? `, by ${done.join(', ')}` : ''}`,
      ...glanceAt(stop),
    ].join('\n'),
    options: offers.map(({ id, label }) => ({ id, label })),
    // A sample that is nowhere is likelier wrong than hard to reach, and its user should hear so at once.
    isOptional: task.sample.length > 0,
  };
}

/**
 * Lets whoever answers pick each action, among those that exploring itself would be allowed.
 * Gives the page at which they arrive, or nothing if they give up.
 */
export async function guide(
  explorer: Explorer,
  { task }: Clues,
  asker: Asker,
  hasLogin: boolean,
): Promise<Stop | undefined> {
  let at = explorer.stops[0]!;
  const passed = new Map<Stop, Set<string>>();
  for (let step = 1; step <= MAX_GUIDED_STEPS; step++) {
    const seen = passed.get(at) ?? new Set<string>();
    passed.set(at, seen);
    const left = unique(explorer.everyMoveFrom(at), ({ about }) => about).filter(({ about }) => !seen.has(about));
    const standing = [
      ...(at.parent ? [BACK] : []),
      ...(task.sample.length > 0 ? [] : [stayingAt(at)]),
      ...(!hasLogin && asksForPassword(at.screen.page) ? [SIGN_IN] : []),
    ];
    if (left.length + standing.length === 0) return undefined;
    const offers = offersOf(left, FEW - standing.length);
    let answer = await askAmongFew(asker, questionAt(at, keyOf(step), offers, task), standing);
    const menu = offers.find(({ id, moves }) => id === answer && moves.length > 1);
    if (menu) {
      const question = questionAt(at, `${keyOf(step)}/${menu.id}`, menu.moves.map(offerOf), task);
      answer = await askAmongFew(asker, question);
      if (answer === NONE) continue;
    }
    if (answer === NONE) return undefined;
    if (answer === HERE) return at;
    if (answer === SIGN_IN.id) throw new LoginNeeded(at.url);
    if (answer === BACK.id) at = at.parent!;

    const move = left.find((each) => offerOf(each).id === answer);
    if (!move) continue;
    seen.add(move.about);
    at = (await explorer.make(move, at)) ?? at;
    if (isComplete(at)) return at;
  }
  return undefined;
}

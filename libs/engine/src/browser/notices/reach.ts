import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import type { ActionStep, Target } from '#recipes';
import { throwIfAborted } from '../../net/cancellation.js';
import type { Search } from '../document/targets.js';
import type { Notices } from './notices.js';
import { namesAnswer } from './words.js';

const TIMEOUT_MS = 5000;
/** How long a banner that may not come is waited for; less once one has been dealt with. */
const OPTIONAL_MS = { first: 2500, later: 500 };
const POLL_MS = 50;

export type AimedStep = ActionStep & { target: Target };

/** The step's control, with requests for consent out of the way. Nothing if the step is about one of those, or is optional and has none. */
export async function reach(
  step: AimedStep,
  search: Search,
  notices: Notices,
  signal: AbortSignal,
): Promise<Locator | undefined> {
  for (let startedAt = Date.now(); ;) {
    // In this order, so that a control is never taken from a notice that has only just come.
    const control = await search.find();
    const met = await notices.meet(control);
    if (met === 'replaced') return undefined;
    if (met === 'answered') startedAt = Date.now();
    else if (control) return control;
    const waited = Date.now() - startedAt;
    const { hasAnswered } = notices;
    const mayLack = step.op === 'click' && (step.optional || (hasAnswered && namesAnswer(step.target)));
    if (mayLack && waited > OPTIONAL_MS[hasAnswered ? 'later' : 'first']) return undefined;
    if (waited > TIMEOUT_MS) throw search.notFound();
    await sleep(POLL_MS);
    throwIfAborted(signal);
  }
}

import { type ActionStep, type HttpStep, type Page, type Scope, ToolError } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { StoppedRequest, WriteGuard } from '../browser/requests/write-guard.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { lowerCased } from '../net/http/http-client.js';
import type { HttpRequest } from '../net/redirects.js';
import { type Sent, partsOf, partsThatDiffer } from './parts.js';
import type { Leg } from './plan.js';
import { type Act, actionOfPass, Player } from './player.js';
import { renderWrite, sentOf } from './request.js';
import type { Sight } from './sight.js';
import type { WriteRun } from './write-run.js';

/** The client sets these for the request that it really sends. */
const NOT_RESENT = /^(cookie|user-agent|accept-(encoding|language)|sec-|upgrade-insecure|if-)/;

export function asSent({ method, url, headers, body }: StoppedRequest): Sent {
  const own = Object.entries(lowerCased(headers)).filter(([name]) => !NOT_RESENT.test(name));
  return { method, url, headers: Object.fromEntries(own), ...(body !== undefined && { body }) };
}

/** The request that the page made, if it is the one that the preview showed. */
export async function describedAmong(stopped: StoppedRequest[], step: HttpStep, scope: Scope): Promise<HttpRequest> {
  const described = partsOf(sentOf(await renderWrite(step, scope)), step.charset);
  const [best] = stopped
    .map(asSent)
    .reverse()
    .map((request) => ({ request, differences: partsThatDiffer(described, partsOf(request, step.charset)) }))
    .sort((a, b) => a.differences.length - b.differences.length);
  if (best?.differences.length === 0) return { ...best.request, url: new URL(best.request.url) };
  const detail = best
    ? `another request than was previewed (${best.differences.slice(0, 5).join(', ')})`
    : 'no request';
  throw new ToolError('recipe_failed', `the page made ${detail}`);
}

function servedPages({ exchanges }: Tab): Page[] {
  const served = exchanges.findLast((each) => each.kind === 'document' && each.method === 'GET' && isAnswered(each));
  return served ? [pageOf(served)] : [];
}

/** What the page's controls held before anything was entered, by their actions' indexes. */
export type Held = Map<number, Sight | undefined>;

/** The index of the first action that sends an earlier step of the form. */
export function firstStepOf({ write }: HttpStep): number {
  return Math.min(...(write?.steps ?? []).map(actionOfPass));
}

/** Plays the actions before `end` in a guarded tab. The last of all makes the request, which is held back. */
export async function playPage(
  { before, write }: Leg,
  run: WriteRun,
  { tab, guard }: { tab: Tab; guard: WriteGuard },
  end = Infinity,
): Promise<{ held: Held; stopped: StoppedRequest[] }> {
  const { site, input, session } = run.options;
  const player = await Player.start(tab, guard, site, input, write.write ?? {});
  const actions = before as ActionStep[];
  const held: Held = new Map();
  let act: Act | undefined;
  try {
    for (const [at, step] of actions.slice(0, end).entries()) {
      if (!player.isWanted(step)) continue;
      const isSending = at === actions.length - 1;
      if (at === Math.min(firstStepOf(write), actions.length - 1) && act) run.pages.push(...servedPages(tab));
      if (at === firstStepOf(write)) {
        await run.askLeave();
        run.mayHaveLeft = true;
      }
      act = await player.play(step, at, isSending);
      held.set(at, act.sight);
    }
  } catch (error) {
    const isLapsed = session && act && looksSignedOut(pageOf(act));
    if (isLapsed) throw new ToolError('signed_out', 'the site asks to sign in');
    return run.failAsLapsedOr(error);
  }
  run.useCookies(await tab.session.cookies());
  return { held, stopped: act?.stopped ?? [] };
}

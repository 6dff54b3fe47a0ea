import { type ActionStep, type HttpStep, type Page, type Scope, ToolError } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { StoppedRequest, WriteGuard } from '../browser/write-guard.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { lowerCased } from '../net/http-client.js';
import type { HttpRequest } from '../net/redirects.js';
import type { Frame } from '../runtime/frame.js';
import { type Sent, partsOf, partsThatDiffer } from './parts.js';
import type { Plan } from './plan.js';
import { type Act, Player } from './player.js';
import { renderWrite, sentOf } from './request.js';
import type { WriteRun } from './write-run.js';

/** The client sets these for the request that it really sends. */
const NOT_RESENT = /^(cookie|user-agent|accept-(encoding|language)|sec-|upgrade-insecure|if-)/;

export function asSent({ method, url, headers, body }: StoppedRequest): Sent {
  const own = Object.entries(lowerCased(headers)).filter(([name]) => !NOT_RESENT.test(name));
  return { method, url, headers: Object.fromEntries(own), ...(body !== undefined && { body }) };
}

async function describedAmong(stopped: StoppedRequest[], step: HttpStep, scope: Scope): Promise<HttpRequest> {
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

/** Lets the page make the request, which the guard holds back. It is given if it is the one that the preview showed. */
export async function heldRequest(
  { before, write }: Plan,
  { scope }: Frame,
  run: WriteRun,
  tab: Tab,
  guard: WriteGuard,
): Promise<HttpRequest> {
  const player = await Player.start(tab, guard, scope.site, scope.input, write.write?.reads);
  const actions = before as ActionStep[];
  let act: Act | undefined;
  try {
    for (const [at, step] of actions.entries()) {
      const isSending = at === actions.length - 1;
      if (isSending && act) run.pages.push(...servedPages(tab));
      act = await player.play(step, at, isSending);
    }
  } catch (error) {
    const isLapsed = run.options.session && act && looksSignedOut(pageOf(act));
    if (isLapsed) throw new ToolError('signed_out', 'the site asks to sign in');
    return run.failAsLapsedOr(error);
  }
  run.useCookies(await tab.cookies());
  return describedAmong(act?.stopped ?? [], write, scope);
}

import { messageOf, type Page } from '#recipes';
import type { HttpRequest } from '../net/redirects.js';
import type { Frame } from '../runtime/frame.js';
import { jsonOf } from '../runtime/json-of.js';
import { compileSteps } from '../runtime/program.js';
import { Comparison } from './confirm/comparison.js';
import { judgeJson } from './confirm/data.js';
import { judgeAnswer } from './confirm/judge.js';
import { judgePage } from './confirm/pages.js';
import { type Attempt, type Finding, unknown } from './confirm/types.js';
import type { Leg } from './plan.js';
import { formPageOf, renderWrite } from './request.js';
import type { WriteRun } from './write-run.js';

/** A page that asks to confirm may look like an error too, so only the step's own form with one is an objection. */
function objects(page: Page, attempt: Attempt): boolean {
  const json = jsonOf(page);
  if (json !== undefined) return judgeJson(json, page, attempt).outcome === 'rejected';
  const seen = new Comparison(page, attempt);
  return seen.isSignIn || (seen.view.held.size > 0 && seen.said('error') !== undefined);
}

/**
 * Sends an earlier step of a form, once, and gives the request of the `next`. If the site does not go on, it gives what
 * is known instead. That is never a success, since the step may be all of the change or none of it.
 */
export async function takeStep(
  [{ write }, next]: [Leg, Leg],
  request: HttpRequest,
  attempt: Attempt,
  run: WriteRun,
  frame: Frame,
): Promise<HttpRequest | Finding> {
  const answer = await run.sendOnce(write, request);
  const location = run.redirectOf(answer, request);
  const page = location === undefined ? answer : await run.read(location);
  const json = jsonOf(page);
  const stop = async (reason: string): Promise<Finding> => {
    const finding =
      answer.status >= 400 || json !== undefined
        ? await judgeAnswer(answer, undefined, attempt)
        : await judgePage(page, Number(page !== answer), attempt);
    if (finding.outcome === 'rejected') return finding;
    return unknown(`the site did not go on to the form's next step (${reason})`, { message: finding.message });
  };
  if (page.status >= 300) return stop(`it answered ${page.status}`);
  if (objects(page, attempt)) return stop('it objected');
  try {
    // The form of a page that has been left must not be taken for the next one.
    const since = page.text.trimStart().startsWith('<') ? run.pages.length : 0;
    run.answerNextWith(page);
    await compileSteps(
      [{ op: 'http', url: '/', save: write.save, optional: write.optional }, ...next.before],
      String,
    )(frame);
    const following = await renderWrite(next.write, frame.scope, formPageOf(next.write, run.pages.slice(since)));
    run.checkAllowed(following);
    return following;
  } catch (error) {
    return stop(messageOf(error));
  }
}

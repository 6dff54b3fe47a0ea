import { ok } from 'node:assert';
import { captureTask, compileCapture, validateDraft } from '#engine/stages/stages';

/** The three stages of a build, as the worker runs them, in this process. Gives the tool that passed the gate. */
export async function build(request, { engine, access }) {
  const context = { ...access, engine, report() {} };
  const draft = await compileCapture(request, await captureTask(request, context), [], context);
  const verdict = await validateDraft(request, draft, context);
  ok(verdict.passed, verdict.explanation);
  return verdict.tool;
}

export function accessOn(origin) {
  return { network: { privateOrigins: [origin] }, signal: new globalThis.AbortController().signal };
}

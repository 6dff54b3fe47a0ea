import { ToolError } from '#recipes';
import { recordedActions } from '../explore/recorded-actions.js';
import type { BuildContext, BuildRequest, Draft, Verdict } from '../spec/types.js';
import type { Capture } from '../capture/types.js';
import { outlineOf, type Task } from '../spec/task.js';
import { asText } from '../values/text.js';
import type { Session } from '../net/types.js';
import { inputsFor, typedInRecording } from '../infer/typed-values.js';
import { NOBODY } from '../questions/types.js';
import { FirstRun } from './capture.js';
import { compileWrite } from './compile.js';
import { findWay } from './find/finder.js';
import { DryRunner } from './dry-runner.js';
import type { Script, WriteCapture, WriteDraft } from './types.js';
import { validateWrite } from './validate.js';

/** After these, a capture is worth making again in a new session. */
const MAY_BE_LAPSE = new Set(['recording_failed', 'build_failed', 'signed_out']);

/** Refuses at once what no build of a write could use. */
export function checkWriteRequest(request: BuildRequest): Task {
  const task = outlineOf(request);
  if (request.traffic) {
    throw new ToolError(
      'invalid_input',
      'A write is built from a recording, or from its task and inputs, and not from a HAR file or cURL command',
    );
  }
  const values = Object.entries(task.inputs).filter(([, value]) => typeof value !== 'boolean');
  const twin = values.find(([, value], at) => values.findIndex(([, other]) => asText(other) === asText(value)) < at);
  if (twin)
    throw new ToolError(
      'invalid_input',
      `inputs.${twin[0]}: give each input of a write an example of its own, so that they can be told apart`,
    );
  if (request.recording !== undefined) recordedActions(request.recording, task);
  return task;
}

export async function captureWrite(request: BuildRequest, context: BuildContext): Promise<Capture> {
  const task = checkWriteRequest(request);
  const captureIn = async (session: Session | undefined): Promise<WriteCapture> => {
    const runner = new DryRunner(task, context, session);
    if (request.recording !== undefined) {
      const way = { actions: recordedActions(request.recording, task), isRecorded: true };
      const capture = await new FirstRun(runner, way).capture();
      const typed = typedInRecording(capture.moments);
      const added = await inputsFor(typed, task, request.inputs === undefined, context.asker ?? NOBODY);
      if (Object.keys(added).length === 0) return capture;
      return new FirstRun(
        new DryRunner({ ...task, inputs: { ...task.inputs, ...added } }, context, session),
        way,
      ).capture();
    }
    const { way, inputs } = await findWay(runner);
    return new FirstRun(new DryRunner({ ...task, inputs }, context, session), way).capture();
  };
  const { sessions } = context;
  const session = await sessions?.current();
  try {
    return await captureIn(session);
  } catch (error) {
    if (!sessions || !session || !(error instanceof ToolError && MAY_BE_LAPSE.has(error.code))) throw error;
    context.report('trying again in a new session');
    return captureIn(await sessions.renew(session).catch(() => Promise.reject(error)));
  }
}

async function runnerFor(request: BuildRequest, { example }: Script, context: BuildContext): Promise<DryRunner> {
  // Only a capture is shown.
  return new DryRunner(
    outlineOf({ ...request, inputs: { ...example, ...request.inputs } }),
    { ...context, report: (line) => context.report(line), show: undefined },
    await context.sessions?.current(),
  );
}

export async function compileWriteCapture(
  request: BuildRequest,
  capture: Capture,
  context: BuildContext,
): Promise<Draft> {
  const write = capture as WriteCapture;
  return compileWrite(write, await runnerFor(request, write.script, context), request.isDestructive);
}

export async function validateWriteDraft(request: BuildRequest, draft: Draft, context: BuildContext): Promise<Verdict> {
  const write = draft as WriteDraft;
  return validateWrite(write, await runnerFor(request, write.script, context));
}

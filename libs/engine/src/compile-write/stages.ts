import { ToolError } from '#recipes';
import type { BuildContext, BuildRequest, Draft, Verdict } from '../spec/types.js';
import type { Capture } from '../capture/types.js';
import { outlineOf } from '../spec/task.js';
import type { Exchange, Session } from '../net/types.js';
import { inputsFor, typedInRecording } from '../infer/typed-values.js';
import { NOBODY } from '../questions/types.js';
import { FirstRun } from './capture.js';
import { checkWriteRequest } from './check-request.js';
import { compileWrite } from './compile.js';
import { findWay } from './find/finder.js';
import { DryRunner } from './dry-runner.js';
import { compileFile } from './file/compile.js';
import { isSameWrite, writesIn } from './file/sent.js';
import { validateFile } from './file/validate.js';
import { wayOfFile } from './file/way.js';
import { recordedWay } from './recorded.js';
import type { FileCapture, FileDraft, Script, Way, WriteCapture, WriteDraft } from './types.js';
import { validateWrite } from './validate.js';
import { inRenewedSession, MAY_BE_LAPSE } from '../session/with-session.js';

/** Follows a way that a person has taken. What they typed is an input, if the request and the task do not explain it. */
async function captureGiven(way: Way, runner: DryRunner, request: BuildRequest): Promise<WriteCapture> {
  const { task, context, session } = runner;
  const capture = await new FirstRun(runner, way).capture();
  const entered = capture.script.entries.map(({ at }) => at);
  const typed = typedInRecording(
    capture.moments.map((moment, at) =>
      entered.includes(at) && moment.action.op === 'fill'
        ? { ...moment, action: { ...moment.action, value: '' } }
        : moment,
    ),
  );
  const added = await inputsFor(typed, task, request.inputs === undefined, context.asker ?? NOBODY);
  if (Object.keys(added).length === 0) return capture;
  return new FirstRun(
    new DryRunner({ ...task, inputs: { ...task.inputs, ...added } }, context, session),
    way,
  ).capture();
}

/** A file's write is done again in the browser if a page has its form, and is else compiled from the file alone. */
async function captureFile(
  traffic: Exchange[],
  runner: DryRunner,
  request: BuildRequest,
): Promise<WriteCapture | FileCapture> {
  const sent = writesIn(traffic, runner.task);
  const way = await wayOfFile(sent, traffic, runner);
  const capture =
    way &&
    (await captureGiven(way, runner, request).catch((error: unknown) => {
      if (sent.length > 1 || !(error instanceof ToolError && MAY_BE_LAPSE.has(error.code))) throw error;
      runner.context.report(`the page's form does not make the file's request: ${error.message}`);
    }));
  if (capture && isSameWrite(capture.take.write, sent.at(-1)!, sent.length > 1)) return capture;
  if (sent.length === 1) return { moments: [], sent: sent[0]! };
  throw new ToolError(
    'build_failed',
    'The file has a form of several steps, and no page was found that sends them. Give the address of its first page as url, or a recording.',
  );
}

export async function captureWrite(request: BuildRequest, context: BuildContext): Promise<Capture> {
  const task = checkWriteRequest(request);
  const captureIn = async (session: Session | undefined): Promise<Capture> => {
    const runner = new DryRunner(task, context, session);
    if (request.recording !== undefined) return captureGiven(recordedWay(request.recording, task), runner, request);
    if (request.traffic) return captureFile(request.traffic, runner, request);
    return new FirstRun(runner, await findWay(runner)).capture();
  };
  return inRenewedSession(context, captureIn);
}

async function runnerFor(request: BuildRequest, context: BuildContext, script?: Script): Promise<DryRunner> {
  // Only a capture is shown.
  return new DryRunner(
    outlineOf({ ...request, inputs: { ...script?.example, ...request.inputs } }),
    { ...context, report: (line) => context.report(line), show: undefined },
    await context.sessions?.current(),
  );
}

export async function compileWriteCapture(
  request: BuildRequest,
  capture: Capture,
  context: BuildContext,
): Promise<Draft> {
  const write = capture as WriteCapture | FileCapture;
  if ('sent' in write) return compileFile(write.sent, request, await runnerFor(request, context));
  return compileWrite(write, await runnerFor(request, context, write.script), request);
}

export async function validateWriteDraft(request: BuildRequest, draft: Draft, context: BuildContext): Promise<Verdict> {
  const write = draft as WriteDraft | FileDraft;
  if ('sent' in write) return validateFile(write, await runnerFor(request, context));
  return validateWrite(write, await runnerFor(request, context, write.script));
}

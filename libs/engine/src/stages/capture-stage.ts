import { ToolError, type ActionStep } from '#recipes';
import { completeTraffic, readsOf } from '../capture/imported.js';
import { pageOf } from '../capture/pages.js';
import { replay } from '../capture/replay.js';
import type { Capture } from '../capture/types.js';
import { place } from '../request/placing.js';
import { shapeOf } from '../request/shape.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { outlineOf, taskOf, type Task } from '../spec/task.js';
import { asText } from '../values/text.js';
import { findView } from '../solve/view.js';
import { DEFAULT_BOUNDS, explore } from '../explore/explore.js';
import { recordedActions } from '../explore/recorded-actions.js';
import { opening } from '../explore/walker.js';
import { withAddedFields } from '../infer/added-fields.js';
import { inferByExploring, inferFromCapture } from '../infer/infer.js';
import { withSampleQualifiers } from '../infer/sample-qualifiers.js';
import type { Exchange, Session } from '../net/types.js';
import type { Access } from '../runtime/types.js';
import { accessFor } from '../spec/access.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';

/** After these, a capture is worth making again in a new session. */
const MAY_BE_LAPSE = new Set(['recording_failed', 'build_failed', 'signed_out']);

function perform(actions: ActionStep[], context: BuildContext, access: Access, isGuarded = false): Promise<Capture> {
  return replay(actions, context.engine, access, (line) => context.report(line), isGuarded);
}

/** Finds the sample with nothing to go by but the task. */
function captureUnaided(task: Task, context: BuildContext, access: Access): Promise<Capture> {
  return explore(task, context.engine, access, (line) => context.report(line), DEFAULT_BOUNDS, context.asker);
}

function unlessBuildFailed(error: unknown): undefined {
  if (error instanceof ToolError && ['build_failed', 'recording_failed'].includes(error.code)) return undefined;
  throw error;
}

function carrying({ inputs }: Task): (exchange: Exchange) => boolean {
  const variables = Object.entries(inputs).map(([name, value]) => ({ placeholder: name, sent: asText(value) }));
  return (exchange) => {
    const shape = shapeOf(exchange);
    return shape !== undefined && place(variables, shape).placed.size === variables.length;
  };
}

/** The way to the last page of a file that was asked for with the inputs. */
function openingOfFile(traffic: Exchange[], task: Task): ActionStep[] | undefined {
  const pages = traffic.filter(
    ({ kind, method, url }) => kind === 'document' && method === 'GET' && url.startsWith(`${task.site}/`),
  );
  const page = pages.findLast(carrying(task));
  return page && [opening(task.url), opening(page.url)];
}

/** A browser that shows the sample is the witness that a tool is held to, so the file's own requests are the last resort. */
async function captureFromFile(
  traffic: Exchange[],
  task: Task,
  context: BuildContext,
  access: Access,
): Promise<Capture> {
  const carriesInputs = carrying(task);
  const showsSample = (capture: Capture | undefined): capture is Capture =>
    capture !== undefined && findView(capture.moments, task) !== undefined;
  const actions = openingOfFile(traffic, task);
  const opened = actions && (await perform(actions, context, access).catch(unlessBuildFailed));
  if (showsSample(opened)) return opened;
  const found = await captureUnaided(task, context, access).catch(unlessBuildFailed);
  if (showsSample(found) && found.moments.some(({ exchanges }) => exchanges.some(carriesInputs))) return found;

  context.report("sending the file's own requests");
  const exchanges = await completeTraffic(
    traffic,
    (each) =>
      traffic.length === 1 || (carriesInputs(each) && (Object.keys(task.inputs).length > 0 || each.method === 'GET')),
    context.engine,
    access,
  );
  return { moments: [{ action: opening(task.url), exchanges, url: task.url, html: '', charset: 'utf-8' }] };
}

function captureBySample(request: BuildRequest, context: BuildContext, access: Access): Promise<Capture> {
  const task = taskOf(request);
  if (request.recording !== undefined)
    return perform(recordedActions(request.recording, task), context, access, request.isFromApp);
  return request.traffic
    ? captureFromFile(readsOf(request.traffic, request.isFromApp ?? false), task, context, access)
    : captureUnaided(task, context, access);
}

async function captureByWords(request: BuildRequest, context: BuildContext, access: Access): Promise<Capture> {
  const task = outlineOf(request);
  const { recording, traffic, isFromApp = false } = request;
  const actions =
    recording === undefined
      ? traffic && openingOfFile(readsOf(traffic, isFromApp), task)
      : recordedActions(recording, task);
  if (!actions) return inferByExploring(request, context, access);
  return inferFromCapture(request, await perform(actions, context, access, isFromApp), context, access);
}

async function captureIn(session: Session | undefined, request: BuildRequest, context: BuildContext): Promise<Capture> {
  const access = { ...accessFor(outlineOf(request), context), session };
  if (request.sample === undefined) return captureByWords(request, context, access);
  const capture = await withAddedFields(request, await captureBySample(request, context, access), context);
  return withSampleQualifiers(request, capture);
}

/** A lapsed session may still show the sample, so a capture that looks signed out is made again after a new sign-in. */
export async function captureTask(request: BuildRequest, context: BuildContext): Promise<Capture> {
  const { sessions } = context;
  const session = await sessions?.current();
  // A file's cookies cannot be renewed, and need not be those of a sign-in.
  if (!sessions || !session || request.traffic) return captureIn(session, request, context);
  try {
    const capture = await captureIn(session, request, context);
    if (!looksSignedOut(pageOf(capture.moments.at(-1)!))) return capture;
  } catch (error) {
    if (!(error instanceof ToolError && MAY_BE_LAPSE.has(error.code))) throw error;
    const renewed = await sessions.renew(session).catch((refusal: Error) => {
      throw new ToolError(error.code, `${error.message} The session could not be renewed: ${refusal.message}`);
    });
    return captureIn(renewed, request, context);
  }
  context.report('the page looks signed out; signing in again');
  return captureIn(await sessions.renew(session), request, context);
}

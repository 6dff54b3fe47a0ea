import { ToolError, type ActionStep } from '#recipes';
import { completeTraffic, isAddressOf, readsOf } from '../capture/imported.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import { replay } from '../capture/replay.js';
import type { Capture } from '../capture/types.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { isSignInWall, LoginNeeded } from '../page/sign-in-wall.js';
import { outlineOf, taskOf, type Task } from '../spec/task.js';
import { findView, showsWholeSample } from '../solve/view.js';
import { sameValue } from '../values/compare.js';
import { DEFAULT_BOUNDS, explore } from '../explore/explore.js';
import { recordedActions } from '../explore/recorded-actions.js';
import { opening } from '../explore/walker.js';
import { withWhatTaskAdds } from '../infer/beside-sample.js';
import { inferByExploring, inferFromAnswer, inferFromCapture } from '../infer/infer.js';
import { carriesInputs, inputsFor, typedInFile, typedInRecording, type TypedValue } from '../infer/typed-values.js';
import { captureNamedExport, withExport } from './export-capture.js';
import { NOBODY } from '../questions/types.js';
import type { Exchange, Session } from '../net/types.js';
import type { Access } from '../runtime/types.js';
import { accessFor } from '../spec/access.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import { MAY_BE_LAPSE } from '../session/with-session.js';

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

/** The way to the last page of a file that was asked for with the inputs. */
function openingOfFile(traffic: Exchange[], task: Task): ActionStep[] | undefined {
  const pages = traffic.filter(
    ({ kind, method, url }) => kind === 'document' && method === 'GET' && url.startsWith(`${task.site}/`),
  );
  const page = pages.findLast((each) => carriesInputs(each, task));
  return page && [opening(task.url), opening(page.url)];
}

/** A browser that shows the sample is the witness that a tool is held to, so the file's own requests are the last resort. */
async function captureFromFile(
  traffic: Exchange[],
  task: Task,
  context: BuildContext,
  access: Access,
): Promise<Capture> {
  const showsSample = (capture: Capture | undefined): capture is Capture =>
    capture !== undefined && (capture.moments.at(-1)!.isExport ?? findView(capture.moments, task) !== undefined);
  const actions = openingOfFile(traffic, task);
  const opened = actions && (await perform(actions, context, access).catch(unlessBuildFailed));
  if (showsSample(opened)) return opened;
  const found = await captureUnaided(task, context, access).catch(unlessBuildFailed);
  if (showsSample(found) && found.moments.some(({ exchanges }) => exchanges.some((each) => carriesInputs(each, task))))
    return found;
  return sendOwnRequests(traffic, task, context, access);
}

async function sendOwnRequests(
  traffic: Exchange[],
  task: Task,
  context: BuildContext,
  access: Access,
): Promise<Capture> {
  context.report("sending the file's own requests");
  const exchanges = await completeTraffic(
    traffic,
    (each) =>
      traffic.length === 1 ||
      (carriesInputs(each, task) && (Object.keys(task.inputs).length > 0 || each.method === 'GET')),
    context.engine,
    access,
  );
  return { moments: [{ action: opening(task.url), exchanges, url: task.url, html: '', charset: 'utf-8' }] };
}

/** The request with an input for each typed value that would else be frozen into the tool. */
async function withTyped(request: BuildRequest, typed: TypedValue[], context: BuildContext): Promise<BuildRequest> {
  const task = outlineOf(request);
  const added = await inputsFor(typed, task, request.inputs === undefined, context.asker ?? NOBODY);
  if (Object.keys(added).length === 0) return request;
  context.report(`taking what was typed as the inputs ${Object.keys(added).join(', ')}`);
  return { ...request, inputs: { ...task.inputs, ...added } };
}

/** The file's own requests, if the start address is one of them and no page that a browser could open. */
async function captureAtRequest(
  traffic: Exchange[],
  task: Task,
  context: BuildContext,
  access: Access,
): Promise<Capture | undefined> {
  // A page may fetch its own address again, but then the file has that page too.
  if (traffic.some(({ kind }) => kind !== 'data') || !traffic.some((each) => isAddressOf(each, task.url)))
    return undefined;
  const capture = await sendOwnRequests(traffic, task, context, access);
  // A command that was typed by hand does not say whether it asks for a page.
  const isPage = ({ method, responseHeaders }: Exchange): boolean =>
    method === 'GET' && /html/.test(responseHeaders['content-type'] ?? '');
  const answers = capture.moments[0]!.exchanges.filter(isAnswered);
  return answers.every(isPage) ? undefined : capture;
}

/** The way that a recording or a file shows, with the inputs that it turns out to take. */
async function followShownWay(
  given: BuildRequest,
  context: BuildContext,
  access: Access,
): Promise<{ request: BuildRequest; capture?: Capture }> {
  const { recording, traffic, isFromApp = false } = given;
  if (recording !== undefined) {
    const capture = await perform(recordedActions(recording, outlineOf(given)), context, access, isFromApp);
    return { request: await withTyped(given, typedInRecording(capture.moments), context), capture };
  }
  if (!traffic) return { request: given };
  const reads = readsOf(traffic, isFromApp);
  const hasSample = given.sample !== undefined;
  const request = await withTyped(given, typedInFile(reads, hasSample ? taskOf(given) : outlineOf(given)), context);
  const answered = await captureAtRequest(reads, outlineOf(request), context, access);
  if (answered) return { request, capture: answered };
  if (hasSample) return { request, capture: await captureFromFile(reads, taskOf(request), context, access) };
  const actions = openingOfFile(reads, outlineOf(request));
  return { request, capture: actions && (await perform(actions, context, access, isFromApp)) };
}

/** A user's sample with inputs that the user has not given. */
function withInputsOf(request: BuildRequest, capture: Capture): Capture {
  const task = taskOf(request);
  const returns = task.returns ?? findView(capture.moments, task)?.layout.returns ?? 'list';
  const notes = [`The inputs are ${Object.keys(task.inputs).join(', ')}, by what was typed.`];
  return { ...capture, inferred: { inputs: task.inputs, returns, notes } };
}

/** The pages, with what the request asks of them. `request` is `given` with the inputs that were typed on the way. */
async function withRows(
  pages: Capture,
  request: BuildRequest,
  given: BuildRequest,
  context: BuildContext,
  access: Access,
): Promise<Capture> {
  const last = pages.moments.at(-1)!;
  const answer = last.html === '' ? last.exchanges.findLast(isAnswered) : undefined;
  const isWalled = !access.session && !last.isExport && isSignInWall(pageOf(answer ?? last));
  if (isWalled && (request.sample === undefined || !findView(pages.moments, taskOf(request))))
    throw new LoginNeeded(last.url);
  if (request.sample === undefined) {
    if (!answer) return inferFromCapture(request, pages, context, access);
    return { ...pages, inferred: await inferFromAnswer(request, answer, context, access) };
  }
  return withWhatTaskAdds(request, request === given ? pages : withInputsOf(request, pages), context.asker ?? NOBODY);
}

async function captureIn(session: Session | undefined, given: BuildRequest, context: BuildContext): Promise<Capture> {
  const access = { ...accessFor(outlineOf(given), context), session };
  const { request, capture: shown } = await followShownWay(given, context, access);
  const task = request.sample === undefined ? outlineOf(request) : taskOf(request);
  if (shown) return withRows(await withExport(shown, task, context, access), request, given, context, access);
  const found =
    request.sample === undefined
      ? await captureNamedExport(request, context, access)
      : await captureUnaided(task, context, access);
  return found ? withRows(found, request, given, context, access) : inferByExploring(request, context, access);
}

/** A capture for other rows, on the pages of an earlier one. Undefined if the way there may now be another. */
export async function captureAmong(
  { moments, inferred }: Capture,
  given: BuildRequest,
  context: BuildContext,
): Promise<Capture | undefined> {
  const access = { ...accessFor(outlineOf(given), context), session: await context.sessions?.current() };
  if (given.recording !== undefined)
    return withRows({ moments }, await withTyped(given, typedInRecording(moments), context), given, context, access);
  // With inputs that the earlier build chose, its way would freeze them into the tool.
  if (given.sample === undefined || (inferred && !sameValue(inferred.inputs, given.inputs ?? {}))) return undefined;
  const task = taskOf(given);
  // The start address was the file's own request, whose answer is the same for any sample.
  const isAnswer = moments[0]!.html === '' && moments[0]!.exchanges.some((each) => isAddressOf(each, task.url));
  return isAnswer || showsWholeSample(moments, task) ? withRows({ moments }, given, given, context, access) : undefined;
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

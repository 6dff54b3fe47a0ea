import { ToolError } from '#recipes';
import { knownReadsOf } from '../browser/requests/stray-writes.js';
import { pageOf } from '../capture/pages.js';
import { replay } from '../capture/replay.js';
import type { Basis, Capture, Moment } from '../capture/types.js';
import { Compiler } from '../compile/compile.js';
import { reachAllChoices } from '../compile/inputs/all-choices.js';
import { withoutCredentials } from '../compile/credentials/separate.js';
import { visitIndexes } from '../compile/inputs/alternatives.js';
import { bindInputs } from '../compile/inputs/bind.js';
import { withCompanions } from '../compile/inputs/companions.js';
import { sparingProbes } from '../compile/inputs/neighbours.js';
import { asPickedRow } from '../compile/inputs/same-record.js';
import { learnDefaultChoices } from '../compile/input-trials/default-choice.js';
import { proveOpposites } from '../compile/input-trials/opposites.js';
import { planProbes } from '../compile/inputs/probes.js';
import { learnRewriting } from '../compile/input-trials/rewriting.js';
import { givenOperations } from '../compile/official/description.js';
import { OfficialApi } from '../compile/official/official-api.js';
import { ExportSearch } from '../compile/exports/export-search.js';
import { opening } from '../explore/walker.js';
import { shownAddress } from '../net/addresses.js';
import { OnlyAPreview } from '../paging/preview.js';
import { atSitesPace } from '../probe/notices.js';
import { Prober } from '../probe/prober.js';
import { NOBODY } from '../questions/types.js';
import { otherOriginsOf, withOtherOrigins } from '../compile/routes/other-origins.js';
import { awaitingRows } from '../compile/routes/awaited-data.js';
import { findSources } from '../compile/routes/sources.js';
import { firstRowsOf } from '../solve/first-rows.js';
import { placesIn } from '../solve/locate.js';
import { coverage } from '../solve/types.js';
import type { Study } from '../probe/study.js';
import { outlineOf, taskOf, type Task } from '../spec/task.js';
import { unique } from '../values/text.js';
import { findView } from '../solve/view.js';
import { captureWrite, compileWriteCapture, validateWriteDraft } from '../compile-write/stages.js';
import { accessFor, holdingBackWrites, notWaitingFor } from '../spec/access.js';
import { captureAmong, captureTask as captureRead } from './capture-stage.js';
import { basisOf, useOf } from './earlier-capture.js';
import { captureWhereSiteIs } from './following.js';
import { afterMoves } from '../spec/moves.js';
import { namingRefusals, notingRefusals } from './refused-origins.js';
import { explainRejections, sampleNotFound } from './explanation.js';
import type { BuildContext, BuildRequest, Draft, Rejection, Verdict } from '../spec/types.js';
import { passGate } from '../verify/gate.js';
import { withHitsOpened } from '../compile/input-trials/hits.js';
import { proveDateForms } from '../compile/input-trials/date-forms.js';
import {
  captureDownload,
  compileDownload,
  type DownloadCapture,
  type DownloadDraft,
  validateDownload,
} from '../compile-download/stages.js';

const PROBES = { list: 15, record: 30 };
/** Each costs a visit of the browser. The gate holds a tool to the others too. */
const CORRECTIONS_STUDIED = 10;

/** `earlier` is the capture of the build that this one goes on from. */
export async function captureTask(request: BuildRequest, context: BuildContext, earlier?: Capture): Promise<Capture> {
  const basisNow = async (): Promise<Basis> => basisOf(request, await context.sessions?.current());
  const isFile = request.output === 'file';
  const use = !isFile && earlier && !('file' in earlier) && useOf(earlier, await basisNow());
  const isWrite = request.authority === 'write';
  const moves = earlier?.moves;
  const kept =
    use === 'whole'
      ? earlier
      : use && !isWrite
        ? await captureAmong(earlier, afterMoves(request, moves), context)
        : undefined;
  if (kept) {
    context.report('going on with the pages that were captured before');
    return { ...kept, moves, basis: { ...(await basisNow()), takenAt: earlier!.basis!.takenAt } };
  }
  const capture = await atSitesPace(context, (paced) =>
    captureWhereSiteIs(request, paced, notingRefusals(isFile ? captureDownload : isWrite ? captureWrite : captureRead)),
  );
  return { ...capture, basis: await basisNow() };
}

export function compileCapture(
  request: BuildRequest,
  capture: Capture,
  rejections: Rejection[],
  context: BuildContext,
): Promise<Draft> {
  const compile = (paced: BuildContext): Promise<Draft> => compileOnce(request, capture, rejections, paced);
  return atSitesPace(context, compile, ({ candidates }) => candidates.length === 0);
}

async function compileOnce(
  request: BuildRequest,
  capture: Capture,
  rejections: Rejection[],
  context: BuildContext,
): Promise<Draft> {
  const { moves, refused } = capture;
  const compiling = compileAtSite(afterMoves(request, moves), capture, rejections, context);
  return { ...(await namingRefusals(compiling, refused)), moves };
}

async function compileAtSite(
  request: BuildRequest,
  capture: Capture,
  rejections: Rejection[],
  context: BuildContext,
): Promise<Draft> {
  if (request.authority === 'write')
    return withoutCredentials(request, await compileWriteCapture(request, capture, context), context);
  if (request.output === 'file')
    return withoutCredentials(
      request,
      await compileDownload(outlineOf(request), capture as DownloadCapture, context),
      context,
    );
  const { inferred } = capture;
  const knownReads = knownReadsOf(capture.moments);
  const task = taskOf(request, inferred);
  const compile = (from: Capture): Promise<Draft> =>
    compileTask(request, task, from, rejections, holdingBackWrites(context, knownReads));
  const draft = await compile(capture).catch(async (error: unknown) => {
    if (!(error instanceof OnlyAPreview)) throw error;
    return compile(await goingOnTo(error.address, task, capture, context));
  });
  return withoutCredentials(request, { ...draft, inferred, knownReads }, context);
}

/** The capture with one more step, to the page that has the whole list. */
async function goingOnTo(address: string, task: Task, capture: Capture, context: BuildContext): Promise<Capture> {
  context.report('the rows are the start of a longer list; going on to that');
  const access = { ...accessFor(task, context), session: await context.sessions?.current() };
  const { moments } = await replay([opening(address)], context.engine, access, (line) => context.report(line), true);
  if (findView(moments, task)) return { ...capture, moments: [...capture.moments, ...moments] };
  throw new ToolError(
    'build_failed',
    `The page shows only the first rows of a longer list, and ${shownAddress(address)} lacks the sample. Start at the page that has the whole list.`,
  );
}

/** A form was sent by POST straight after something was entered. */
function postsSearch(approach: Moment[]): boolean {
  return approach.some(
    ({ exchanges }, at) =>
      ['fill', 'choose'].includes(approach[at - 1]?.action.op ?? '') &&
      exchanges.some(({ kind, method, status }) => kind !== 'data' && method === 'POST' && status > 0),
  );
}

async function compileTask(
  request: BuildRequest,
  task: Task,
  { moments }: Capture,
  rejections: Rejection[],
  given: BuildContext,
): Promise<Draft> {
  const view = asPickedRow(findView(moments, task), moments, task);
  if (view) given.showRows?.(firstRowsOf(view.layout));
  const returns = view?.layout.returns ?? task.returns ?? 'list';
  const approach = view ? moments.slice(0, view.at + 1) : moments;
  const others = otherOriginsOf(approach, task, returns, view !== undefined);
  const context = notWaitingFor(others.unawaited, given);
  const prober = new Prober(context, accessFor(task, context, others.asked), await context.sessions?.current());
  const bound = bindInputs(task, approach, prober.session);
  const indexes = await visitIndexes(bound, approach, task, prober);
  const direct = indexes.length > 0 ? bindInputs(task, approach, prober.session, indexes) : bound;
  const bindings = await withCompanions(direct, approach, task, prober);
  const keyOf = (input: object): string => JSON.stringify(input);
  const failedInputs = unique(
    rejections.flatMap(({ inputs }) => inputs ?? []),
    keyOf,
  );
  const corrected = (task.lessons ?? []).slice(-CORRECTIONS_STUDIED).map(({ input }) => input);
  const evidence = unique([...failedInputs, ...corrected], keyOf);
  const rowsSeen = view ? placesIn(view.layout.shape, approach.map(pageOf)) : [];
  const study: Study = {
    task,
    returns,
    moments,
    approach,
    bindings,
    evidence,
    probes: planProbes(task, bindings, rowsSeen, PROBES[returns], evidence),
    prober,
    rendered: moments.map(pageOf),
    asker: context.asker ?? NOBODY,
    report: (line) => context.report(line),
  };
  study.bindings = await withHitsOpened(study);
  if (study.bindings !== bindings) study.probes = planProbes(task, study.bindings, rowsSeen, PROBES[returns], evidence);
  await proveOpposites(study, view?.layout.shape);
  await learnRewriting(study);
  await learnDefaultChoices(study, view?.layout.shape);
  await reachAllChoices(study);
  const sources = findSources(study, view ? coverage(view.layout) : 100 * task.sample.length);
  if (!view && sources[0]) context.showRows?.(firstRowsOf(sources[0].layouts[0]!));
  await proveDateForms(study, sources[0], request.recording !== undefined || request.traffic !== undefined);
  study.probes = await sparingProbes(sources[0]?.exchange, study);
  const access = accessFor(task, context);
  const described = await givenOperations(request.openapi, context.engine, {
    ...access,
    session: study.prober.session,
  });
  if (!view && sources.length === 0 && !described) throw sampleNotFound(request, task, moments);
  const official = new OfficialApi(study, context, access, described);
  const draft = await new Compiler(study, official, new ExportSearch(study, context, access)).compile(
    sources,
    view?.layout,
  );
  const habits = postsSearch(approach) && { postsSearch: true };
  const withSample = sources.map(({ exchange }) => exchange);
  const candidates = draft.candidates.map((tool) => ({
    ...awaitingRows(withOtherOrigins(tool, others), withSample, task),
    ...habits,
  }));
  const disputes = rejections.flatMap(({ dispute }) => dispute ?? []);
  return { ...draft, candidates, failedInputs, disputes, changeByReading: prober.openings.change };
}

export function validateDraft(request: BuildRequest, draft: Draft, context: BuildContext): Promise<Verdict> {
  return atSitesPace(
    context,
    (paced) => validateOnce(request, draft, paced),
    ({ passed }) => !passed,
  );
}

async function validateOnce(asked: BuildRequest, draft: Draft, given: BuildContext): Promise<Verdict> {
  const request = afterMoves(asked, draft.moves);
  if (request.authority === 'write') return validateWriteDraft(request, draft, given);
  if (request.output === 'file') return validateDownload(outlineOf(request), draft as DownloadDraft, given);
  const unawaited = draft.candidates.find((tool) => tool.unawaited)?.unawaited;
  const context = notWaitingFor(unawaited, holdingBackWrites(given, draft.knownReads));
  const task = taskOf(request, draft.inferred);
  return passGate(task, draft, context, (rejections) => explainRejections(request, rejections));
}

import { ToolError, type JsonObject, type ToolDefinition } from '#recipes';
import { atSitesPace } from '../probe/notices.js';
import { callerOf, quote, remembering } from '../probe/calls.js';
import { compileCapture, validateDraft } from '../stages/stages.js';
import type { BuildContext, Draft, Rejection, Verdict } from '../spec/types.js';
import { unique } from '../values/text.js';
import { checksOfFields } from '../verify/learn-checks.js';
import { ROWS_OPENED } from '../verify/own-pages.js';
import { contradiction, narrowness, widening } from './continuity.js';
import { testTool } from './examine.js';
import { sparingCallerOf } from './few-records.js';
import { withOldSteps } from './fewest-changes.js';
import { Fingerprint } from './fingerprints.js';
import { conditionsOf, hasFixedFilter } from './fixed-filters.js';
import { inputKey, Memories } from './memories.js';
import { atSite, watchingForMove } from './moved-site.js';
import { withPrecedents } from './precedents.js';
import { examplesOf, returnsOf } from './schemas.js';
import { Search } from './search.js';
import { shrinkage } from './shrinkage.js';
import type { HealCapture, HealRequest } from './types.js';

export type { HealCapture };

/** A draft that was compiled from a second capture says what it was held to. */
type HealDraft = Draft & { source?: Omit<HealCapture, 'capture'> };

const INPUTS_TRIED = 5;

async function failureOn(
  tool: ToolDefinition,
  input: JsonObject,
  context: BuildContext,
): Promise<ToolError | undefined> {
  // Any row's own page may be what fails, but where opening one marks it, no call's worth is opened to find out.
  const { error } = await callerOf(tool, context)(input, tool.marksRecords ? ROWS_OPENED : undefined);
  return error?.code === 'recipe_failed' ? error : undefined;
}

/** A tool that was imported without checks can be wrong without failing, so they are learned from its examples' old results. */
function checkedLikeBefore({ tool, results }: HealRequest): ToolDefinition {
  const examples = examplesOf(tool).map(inputKey);
  const known = results.flatMap(({ input, rows }) =>
    rows.length > 0 && examples.includes(inputKey(input)) ? [rows] : [],
  );
  if (tool.checks || known.length === 0) return tool;
  return { ...tool, checks: { fields: checksOfFields(tool, known, known.flat()) } };
}

export function captureForHeal(request: HealRequest, context: BuildContext): ReturnType<typeof captureOnce> {
  return atSitesPace(context, (paced) => captureOnce(request, paced));
}

async function captureOnce(request: HealRequest, context: BuildContext): Promise<HealCapture | { isWorking: true }> {
  const { tool, failure } = request;
  if (tool.authority !== 'read') throw new ToolError('invalid_input', 'A write tool is built again, not healed');
  const { outcome: tested, movedTo } = await watchingForMove(tool.site, context, (watching) =>
    testTool(checkedLikeBefore(request), watching, ROWS_OPENED),
  );
  const search = (at: HealRequest): Promise<HealCapture> => new Search(at, withPrecedents(at, context)).run(true);
  if (movedTo && !tested.passed) return { ...(await search(atSite(request, movedTo))), movedTo };
  // An outage or a lapsed login says nothing about the recipe.
  if (!tested.passed && tested.code !== 'recipe_failed') throw new ToolError(tested.code, tested.reason);
  const stillFails = tested.passed && failure && (await failureOn(tool, failure.input, context));
  if (tested.passed && !stillFails) return { isWorking: true };
  return {
    ...(await search(request)),
    failsOnOneInput: tested.passed && !!stillFails,
  };
}

async function draftOf(
  request: HealRequest,
  found: HealCapture,
  evidence: Rejection[],
  context: BuildContext,
): Promise<Draft> {
  const { tool: old, failure } = request;
  const { strategy } = old.recipe;
  const lesson =
    found.failsOnOneInput && failure ? [{ strategy, reason: failure.reason, inputs: [failure.input] }] : [];
  const present = [found.request.sample ?? []].flat();
  const conditions = conditionsOf(old, present, new Memories(request).rows);
  const inferred = { inputs: found.request.inputs!, returns: returnsOf(old), notes: [], ...found.capture.inferred };
  const capture = { ...found.capture, inferred: { ...inferred, conditions } };
  const draft = await compileCapture(found.request, capture, [...lesson, ...evidence], context);
  const fresh = draft.candidates
    .filter((tool) => returnsOf(tool) === returnsOf(old))
    .map(({ origins, unawaited, recipe, fallback, examples, postsSearch }): ToolDefinition => {
      const tool = { ...old, origins, unawaited, recipe, fallback, examples, ...(postsSearch && { postsSearch }) };
      // If the tool opened its records before, nobody need be asked.
      if (draft.changeByReading && old.recipe.steps.some(({ op }) => op === 'each')) tool.marksRecords = true;
      delete tool.checks;
      if (!fallback) delete tool.fallback;
      if (!unawaited) delete tool.unawaited;
      return tool;
    });

  const alike = fresh.find(({ recipe }) => recipe.strategy === strategy);
  const inputs = unique([...(alike?.examples ?? []), ...draft.failedInputs, ...draft.unusedInputs], inputKey);
  const kept = alike && (await withOldSteps(old.recipe, alike, inputs.slice(0, INPUTS_TRIED), context));
  const ranked = fresh.flatMap((tool) => (tool === alike && kept ? [kept, tool] : tool));
  // The old strategy changes fewest steps, but any that needs no browser is worth more.
  const isOld = ({ recipe }: ToolDefinition): number =>
    Number(recipe.strategy === strategy && strategy !== 'browser_script');
  return { ...draft, candidates: ranked.sort((a, b) => isOld(b) - isOld(a)) };
}

export function compileHeal(
  request: HealRequest,
  found: HealCapture,
  evidence: Rejection[],
  context: BuildContext,
): Promise<Draft> {
  const compile = (paced: BuildContext): Promise<Draft> => compileOnce(request, found, evidence, paced);
  return atSitesPace(context, compile, ({ candidates }) => candidates.length === 0);
}

async function compileOnce(
  asked: HealRequest,
  found: HealCapture,
  evidence: Rejection[],
  given: BuildContext,
): Promise<Draft> {
  const request = atSite(asked, found.movedTo);
  const context = withPrecedents(request, given);
  const oldWayEnd = evidence.findIndex(({ endsOldWay }) => endsOldWay);
  if (oldWayEnd < 0) {
    try {
      return await draftOf(request, found, evidence, context);
    } catch (error) {
      if (!(found.mayExplore && error instanceof ToolError && error.code === 'build_failed')) throw error;
    }
  }
  const { capture, ...source } = { ...found, ...(await new Search(request, context).run(false)) };
  const later = evidence.slice(oldWayEnd + 1);
  const draft: HealDraft = { ...(await draftOf(request, { ...source, capture }, later, context)), source };
  return draft;
}

/** A heal may run while the site falters, and would learn its notice as a way to say "no rows". */
function withOldEmptyState(tool: ToolDefinition, old: ToolDefinition): ToolDefinition {
  if (!tool.checks) return tool;
  const checks = { ...tool.checks, empty: old.checks?.empty };
  if (checks.empty === undefined) delete checks.empty;
  return { ...tool, checks };
}

/** Why a tool that a build would accept is no successor of the old one. */
async function objection(
  request: HealRequest,
  source: Omit<HealCapture, 'capture'>,
  tool: ToolDefinition,
  context: BuildContext,
): Promise<Omit<Rejection, 'strategy'> | undefined> {
  const memories = new Memories(request);
  const unchanged = memories.fields.filter((field) => !source.knownByName.includes(field));
  const renamed = unchanged.filter((field) => !new Fingerprint(field, request.tool, memories).isCalledSoIn(tool));
  const call = remembering(sparingCallerOf(tool, memories, context));
  const reason =
    (await contradiction(call, memories, unchanged, renamed)) ??
    (await narrowness(call, memories, source.request.inputs ?? {})) ??
    (await shrinkage(request, tool, memories, call, context)) ??
    (hasFixedFilter(request.tool) ? await widening(call, memories) : undefined);
  if (reason) return { reason };
  // Where all else was broken too, a version that answers one input with an error is still worth having.
  const input = source.failsOnOneInput ? request.failure?.input : undefined;
  const error = input && (await failureOn(tool, input, context));
  return error && { reason: `for ${quote(input)}, it fails too: ${error.message}` };
}

export function validateHeal(
  request: HealRequest,
  found: HealCapture,
  draft: HealDraft,
  context: BuildContext,
): Promise<Verdict> {
  return atSitesPace(
    context,
    (paced) => validateOnce(request, found, draft, paced),
    ({ passed }) => !passed,
  );
}

async function validateOnce(
  asked: HealRequest,
  found: HealCapture,
  draft: HealDraft,
  context: BuildContext,
): Promise<Verdict> {
  const request = atSite(asked, found.movedTo);
  const source = draft.source ?? found;
  let { candidates, rejections } = draft;
  let canRetry = false;
  do {
    const verdict = await validateDraft(source.request, { ...draft, candidates, rejections }, context);
    if (!verdict.passed) {
      ({ rejections, canRetry } = verdict);
      break;
    }
    const { report } = verdict;
    const tool = withOldEmptyState(verdict.tool, request.tool);
    const objected = await objection(request, source, tool, context);
    const named = source.knownByName.map(
      (field) => `No old value of "${field}" was left: it is known by its name and form.`,
    );
    if (!objected) return { ...verdict, tool, report: { ...report, unproved: [...report.unproved, ...named] } };
    context.report(`rejected ${tool.recipe.strategy}: ${objected.reason}`);
    rejections = [...report.rejections, { strategy: tool.recipe.strategy, ...objected }];
    candidates = candidates.slice(candidates.findIndex(({ recipe }) => recipe === tool.recipe) + 1);
  } while (candidates.length > 0);

  const reasons = unique(rejections.map(({ strategy, reason }) => `${strategy}: ${reason.replace(/\.$/, '')}.`));
  const explanation = ['No repair passed.', ...reasons].join(' ');
  if (canRetry || !source.mayExplore || source.failsOnOneInput)
    return { passed: false, rejections, canRetry, explanation };
  const marker = {
    strategy: request.tool.recipe.strategy,
    reason: 'the old way to the rows gave no recipe that passes, so another is sought',
    endsOldWay: true,
  };
  return { passed: false, rejections: [...rejections, marker], canRetry: true, explanation };
}

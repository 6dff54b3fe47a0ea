import type { Correction, JsonObject, ToolDefinition } from '#recipes';
import { startAddresses } from '../heal/old-ways.js';
import { fieldsOf, returnsOf } from '../heal/schemas.js';
import { Search } from '../heal/search.js';
import { compileHeal, validateHeal } from '../heal/stages.js';
import type { HealRequest } from '../heal/types.js';
import { callerOf, quote, type Caller, type Outcome } from '../probe/calls.js';
import { listPartOf, opensRows } from '../probe/list-part.js';
import { correctionsAfter } from '../spec/corrections.js';
import { taskIn } from '../spec/summary.js';
import type { BuildContext, Draft, Rejection, ResultChange, Verdict } from '../spec/types.js';
import { captureTask } from '../stages/stages.js';
import { sameValue, valueKey } from '../values/compare.js';
import { unique } from '../values/text.js';
import { ROWS_SEARCHED } from '../verify/corrections.js';
import { changeOf } from './changes.js';
import { undisputedSample } from './sample.js';
import type { CorrectionCapture, CorrectionRequest } from './types.js';

const INPUTS_COMPARED = 6;
/** Of a tool that makes a request for each row. */
const ROWS_OPENED = 20;
/** Any other failure of the corrected call is not the reading's. */
const READING_ERRORS = new Set(['ambiguous', 'recipe_failed']);

/** Opens few records, and none that the site would mark. */
function sparingCaller(tool: ToolDefinition, context: BuildContext): Caller {
  if (tool.marksRecords) return callerOf(listPartOf(tool)?.tool ?? tool, context);
  const call = callerOf(tool, context);
  return opensRows(tool.recipe) ? (input) => call(input, ROWS_OPENED) : call;
}

export async function captureForCorrection(
  request: CorrectionRequest,
  context: BuildContext,
): Promise<CorrectionCapture> {
  const { tool, built, correction } = request;
  const call = sparingCaller(tool, context);
  context.report(`calling the tool with ${quote(correction.input)}`);
  const now = await call(correction.input, ROWS_SEARCHED);
  if (now.error && !READING_ERRORS.has(now.error.code)) throw now.error;

  const { input: inputs, rows } = await undisputedSample(request, now, call);
  const returns = returnsOf(tool);
  const isAsBuilt = sameValue(built?.inputs ?? {}, inputs);
  const start = {
    ...built,
    url: startAddresses({ tool, built, results: [] })[0]!,
    task: built?.task ?? taskIn(tool.summary),
    inputs,
    sample: returns === 'list' ? rows : rows[0],
    ...(!isAsBuilt && { recording: undefined }),
  };
  const teaching = {
    corrections: correctionsAfter(tool, correction).slice(0, -1),
    correction,
    former: [tool.recipe, ...(tool.fallback ? [tool.fallback] : [])],
  };
  const heal: HealRequest = { tool, built: start, results: [], teaching };
  // No browser shows the rows of a tool that was made of a file's own requests.
  if (built?.traffic && !tool.fallback && tool.recipe.strategy !== 'browser_script') {
    const again = { ...start, ...teaching, returns, fields: undefined };
    return {
      heal,
      found: { request: again, capture: await captureTask(again, context), knownByName: [], mayExplore: false },
    };
  }
  return { heal, found: { ...(await new Search(heal, context).run(true)), mayExplore: false } };
}

export function compileCorrection(
  { heal, found }: CorrectionCapture,
  evidence: Rejection[],
  context: BuildContext,
): Promise<Draft> {
  return compileHeal(heal, found, evidence, context);
}

/** What the new version does to a result, and the correction gives no reason for. */
function overreach({ rows = [], notRows = [] }: Correction, before: Outcome, after: Outcome): string | undefined {
  if (before.error) return undefined;
  if (after.error) return `it fails where the version in use does not: ${after.error.message}`;
  const gain = after.rows.length - before.rows.length;
  const isUncalledFor = (gain < 0 && notRows.length === 0) || (gain > 0 && rows.length === 0);
  return isUncalledFor ? `it gives ${after.rows.length} rows where there are ${before.rows.length}` : undefined;
}

function refusal(rejections: Rejection[], canRetry: boolean): Verdict {
  const reasons = unique(rejections.map(({ strategy, reason }) => `${strategy}: ${reason.replace(/\.$/, '')}.`));
  const explanation = ['No reading of the site bears the correction out, so the tool is unchanged.', ...reasons];
  return { passed: false, rejections, canRetry, explanation: explanation.join(' ') };
}

export async function validateCorrection(
  { tool: old, correction }: CorrectionRequest,
  { heal, found }: CorrectionCapture,
  draft: Draft,
  context: BuildContext,
): Promise<Verdict> {
  const verdict = await validateHeal(heal, found, draft, context);
  if (!verdict.passed) return refusal(verdict.rejections, verdict.canRetry);
  const tool = { ...verdict.tool, corrections: correctionsAfter(old, correction) };

  context.report('comparing the rows with those of the version in use');
  const others: JsonObject[] = old.marksRecords ? [] : [...old.examples, ...tool.examples, ...draft.unusedInputs];
  const [callOld, callNew] = [sparingCaller(old, context), sparingCaller(tool, context)];
  const changes: ResultChange[] = [];
  for (const input of unique([correction.input, ...others], valueKey).slice(0, INPUTS_COMPARED)) {
    const [before, after] = await Promise.all([callOld(input), callNew(input)]);
    // A live list may have moved between the two calls.
    const reason =
      overreach(correction, before, after) && overreach(correction, await callOld(input), await callNew(input));
    const rejection = reason && { strategy: tool.recipe.strategy, reason: `for ${quote(input)}, ${reason}` };
    if (rejection) return refusal([...verdict.report.rejections, rejection], false);
    if (!after.error) changes.push(changeOf(input, before, after, fieldsOf(tool, after.rows)));
  }
  return { passed: true, tool, report: { ...verdict.report, inferred: undefined, changes } };
}

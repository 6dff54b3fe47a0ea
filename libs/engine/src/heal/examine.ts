import { downloads, type FailureCode, type JsonObject, type ToolDefinition } from '#recipes';
import { callerOf, quote } from '../probe/calls.js';
import { listPartOf } from '../probe/list-part.js';
import { lessonOf } from '../spec/corrections.js';
import type { BuildContext, Draft, Verdict } from '../spec/types.js';
import { unmatchedInputs } from '../values/unmatched.js';
import { passGate } from '../verify/gate.js';
import { witnessOf } from '../verify/witness.js';
import { rowsNotIn } from '../values/compare.js';
import { LooksCapped } from '../runtime/failures.js';
import { goodResultOf, ROWS_KEPT } from './good-result.js';
import { examplesOf, fieldsOf } from './schemas.js';
import type { GoodResult } from './types.js';

export type TestOutcome =
  { passed: true; results: GoodResult[] } | { passed: false; code: FailureCode; reason: string; input: JsonObject };

const SAMPLE_ROWS = 2;

/** Calls a read tool with each of its examples, without the browser's help. Of their rows, it opens `mostOpened` in all. */
export async function testTool(
  tool: ToolDefinition,
  context: BuildContext,
  mostOpened = Infinity,
): Promise<TestOutcome> {
  const call = callerOf(tool, context);
  const results: GoodResult[] = [];
  const examples = examplesOf(tool);
  const part = listPartOf({ ...tool, fallback: undefined });
  for (const input of examples) {
    // The list is read to its end, but no more of its rows are opened than are kept.
    const listed = part && (await callerOf(part.tool, context)(input));
    const left = mostOpened - results.flatMap(({ rows }) => rows).length;
    const { rows, error } =
      listed && (listed.error || left <= 0) ? listed : await call(input, part && Math.min(left, ROWS_KEPT));
    // A list that the site caps says nothing against the recipe: another example has just been read whole.
    if (error?.code === 'limit_exceeded' && error.cause instanceof LooksCapped) continue;
    if (error) return { passed: false, code: error.code, reason: error.message, input };
    if (rows.length > 0) results.push(goodResultOf(input, rows));
  }
  return { passed: true, results };
}

function explanationOf(reason: string): string {
  return `The recipe did not pass: ${reason}.`;
}

export function refusal(tool: ToolDefinition, reason: string): Verdict {
  const rejections = [{ strategy: tool.recipe.strategy, reason }];
  return { passed: false, rejections, canRetry: false, explanation: explanationOf(reason) };
}

/** Takes a recipe that an operator wrote through the gate of builds, with its own examples for a sample. */
export async function validateDefinition(tool: ToolDefinition, context: BuildContext): Promise<Verdict> {
  // Checks that were learned for another recipe would hold this one to its mistakes.
  const bare = { ...tool, checks: undefined };
  const tested = await testTool(bare, context);
  if (!tested.passed) return refusal(tool, `for ${quote(tested.input)}, it fails: ${tested.reason}`);
  const [first, ...others] = tested.results;
  if (!first) return refusal(tool, 'none of its examples has rows; give "examples" an input that has');

  if (downloads(tool.recipe)) {
    const proved = tested.results.map(({ input }) => `For ${quote(input)} it gives a file.`);
    return { passed: true, tool: bare, report: { proved, unproved: [], rejections: [], rows: first.rows } };
  }

  const fields = fieldsOf(tool, first.rows);
  const call = callerOf(bare, context);
  // Its own rows are its sample, less the values that move between two readings.
  const again = (await call(first.input, ROWS_KEPT)).rows;
  const sample = first.rows.filter((row) => rowsNotIn([row], again, fields).length === 0).slice(0, SAMPLE_ROWS);
  const lessons = tool.corrections?.map((each) => lessonOf(each, false));
  const task = { site: tool.site, url: tool.site, text: tool.summary, inputs: first.input, sample, fields, lessons };
  // A fallback that is broken itself is no witness against a recipe that an operator has mended.
  const listed = listPartOf(bare)?.tool ?? bare;
  const shown = listed.fallback && (await witnessOf(listed, listed.fallback, context)(first.input));
  const draft: Draft = {
    candidates: [shown?.error ? { ...bare, fallback: undefined } : bare],
    unusedInputs: others.map(({ input }) => input),
    failedInputs: [first.input],
    unmatchedInputs: unmatchedInputs(first.input),
    rejections: [],
  };
  const verdict = await passGate(task, draft, context, ([rejection]) => explanationOf(rejection!.reason));
  if (!verdict.passed) return { ...verdict, canRetry: false };
  return { ...verdict, tool: { ...verdict.tool, ...(tool.fallback && { fallback: tool.fallback }) } };
}

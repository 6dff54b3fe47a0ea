import type { FailureCode, JsonObject, ToolDefinition } from '#recipes';
import { callerOf, difference, quote, type Outcome } from '../probe/calls.js';
import type { BuildContext, Verdict } from '../spec/types.js';
import { unmatchedInputs } from '../spec/inputs.js';
import { withChecks } from '../verify/learn-checks.js';
import { sameRows } from '../values/compare.js';
import { LooksCapped } from '../runtime/failures.js';
import { fieldsOf } from './schemas.js';
import type { GoodResult } from './types.js';

export type TestOutcome =
  { passed: true; results: GoodResult[] } | { passed: false; code: FailureCode; reason: string; input: JsonObject };

const ROWS_KEPT = 20;
const EXAMPLES_COMPARED = 2;

/** A tool that needs no input has one example, whether or not it names it. */
export function examplesOf({ examples, inputSchema: { required } }: ToolDefinition): JsonObject[] {
  return examples.length > 0 || (Array.isArray(required) && required.length > 0) ? examples : [{}];
}

/** Calls a read tool with each of its examples, without the browser's help. */
export async function testTool(tool: ToolDefinition, context: BuildContext): Promise<TestOutcome> {
  const call = callerOf(tool, context);
  const results: GoodResult[] = [];
  const examples = examplesOf(tool);
  for (const input of examples) {
    const { rows, error } = await call(input);
    // A list that the site caps says nothing against the recipe: another example has just been read whole.
    if (error?.code === 'limit_exceeded' && error.cause instanceof LooksCapped) continue;
    if (error) return { passed: false, code: error.code, reason: error.message, input };
    if (rows.length > 0) results.push({ input, rows: rows.slice(0, ROWS_KEPT) });
  }
  return { passed: true, results };
}

function refusal(tool: ToolDefinition, reason: string): Verdict {
  const rejections = [{ strategy: tool.recipe.strategy, reason }];
  return { passed: false, rejections, canRetry: false, explanation: `The recipe did not pass: ${reason}.` };
}

/** Fields whose values move between two readings are left out, as in a build. */
async function disagreement(
  tool: ToolDefinition,
  input: JsonObject,
  shown: Outcome,
  context: BuildContext,
): Promise<string | undefined> {
  const call = callerOf(tool, context);
  const [first, second] = [await call(input), await call(input)];
  const fields = fieldsOf(tool, first.rows);
  const steady = fields.filter((field) => sameRows(first.rows, second.rows, [field]));
  return difference(first.rows, shown.rows, steady.length > 0 ? steady : fields);
}

/** Holds a recipe that an operator wrote to what a build would: its examples, an input that cannot match, and its browser. */
export async function validateDefinition(tool: ToolDefinition, context: BuildContext): Promise<Verdict> {
  // Checks that were learned for another recipe would hold this one to its mistakes.
  const bare = { ...tool, checks: undefined };
  const tested = await testTool(bare, context);
  if (!tested.passed) return refusal(tool, `for ${quote(tested.input)}, it fails: ${tested.reason}`);
  const [first] = tested.results;
  if (!first) return refusal(tool, 'none of its examples has rows; give "examples" an input that has');
  const proved = [`${tested.results.length} of its examples return rows.`];
  const unproved: string[] = [];

  const call = callerOf(bare, context);
  const example = await call(first.input);
  for (const input of unmatchedInputs(first.input)) {
    const { rows, error } = await call(input);
    const isText = Object.entries(input).some(
      ([name, value]) => value !== first.input[name] && typeof value === 'string',
    );
    if (isText && rows.length > 0) {
      const how = sameRows(rows, example.rows, fieldsOf(tool, rows)) ? "the example's rows" : 'rows';
      return refusal(tool, `it gives ${how} for ${quote(input)}, which should match nothing`);
    }
    if (error) unproved.push(`For ${quote(input)} the call fails: ${error.message}`);
    else if (rows.length === 0) proved.push(`It gives no rows for ${quote(input)}.`);
  }

  const browser =
    tool.fallback && callerOf({ ...bare, recipe: tool.fallback, fallback: undefined, examples: [] }, context);
  if (!browser) unproved.push('It has no browser fallback to be compared with.');
  for (const { input } of browser ? tested.results.slice(0, EXAMPLES_COMPARED) : []) {
    const shown = await browser!(input);
    if (shown.error) {
      unproved.push(`For ${quote(input)} its browser fallback fails: ${shown.error.message}`);
      continue;
    }
    const problem = await disagreement(bare, input, shown, context);
    if (problem) return refusal(tool, `for ${quote(input)}, ${problem}`);
    proved.push(`For ${quote(input)} it agrees with the browser (rows: ${shown.rows.length}).`);
  }
  const report = { proved, unproved, rejections: [], rows: first.rows.slice(0, 5) };
  return { passed: true, tool: await withChecks(tool, [], context), report };
}

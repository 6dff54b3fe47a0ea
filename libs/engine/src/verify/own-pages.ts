import { type Condition, escapeTemplate, type JsonObject, type Row, type ToolDefinition } from '#recipes';
import { callerOf, difference, quote } from '../probe/calls.js';
import { type ListPart, listPartOf, opensRows } from '../probe/list-part.js';
import { NOBODY } from '../questions/types.js';
import type { Task } from '../spec/task.js';
import type { BuildContext, Draft } from '../spec/types.js';
import { sampleRowsNotIn } from '../values/compare.js';
import { asText, isBlank } from '../values/text.js';
import { Rejected } from './rejected.js';
import { withChecks } from './learn-checks.js';

/** Of a list, the gate opens so many rows for an input. */
export const ROWS_OPENED = 3;
const SAMPLE_ROWS_OPENED = 2;

/** A tool whose reading changes the site is published only on its builder's word, and says so to its callers. */
export async function withConsentToOpen(
  tool: ToolDefinition,
  draft: Draft,
  context: BuildContext,
): Promise<ToolDefinition> {
  if (!draft.changeByReading || tool.marksRecords) return tool;
  if (tool.outputSchema.type === 'array' && !opensRows(tool.recipe)) return tool;
  const answer = await (context.asker ?? NOBODY).ask({
    key: 'opening',
    kind: 'action',
    text:
      'This site changes a record when it is opened, as when a mail is marked as read. The build has changed a few so, ' +
      'and has stopped opening others. Each call would change all that it returns. Publish the tool?',
    evidence: draft.changeByReading,
    options: [{ id: 'publish', label: 'Yes: calls may change the records that they open' }],
    isForCaller: true,
  });
  if (answer !== 'publish')
    throw new Rejected('it would change each record that it opens; ask only for what the list shows');
  return { ...tool, marksRecords: true, summary: `${tool.summary} The site marks the records that a call opens.` };
}

/** The tool for those rows alone that are like this one, so that it opens no other. */
export function narrowedTo(row: Row, tool: ToolDefinition): ToolDefinition {
  const where = Object.entries(row).flatMap(([field, value]): Condition[] =>
    isBlank(value) || typeof value === 'object' ? [] : [{ field, is: 'equal', value: escapeTemplate(asText(value)) }],
  );
  const steps = tool.recipe.steps.map((step) =>
    step.op === 'map' || step.op === 'select' ? { ...step, where: [...(step.where ?? []), ...where] } : step,
  );
  return { ...tool, examples: [], checks: undefined, recipe: { ...tool.recipe, steps } };
}

/** Opens the sample's rows, and gives them whole. */
async function checkOnOwnPages(
  tool: ToolDefinition,
  part: ListPart,
  task: Task,
  context: BuildContext,
): Promise<Row[]> {
  const found: Row[] = [];
  const listed = task.fields.filter((field) => !part.details.includes(field));
  const { rows } = await callerOf(part.tool, context)(task.inputs);
  for (const wanted of task.sample.slice(0, SAMPLE_ROWS_OPENED)) {
    const [own, ...twins] = rows.filter((row) => sampleRowsNotIn([wanted], [row], listed).length === 0);
    if (!own || twins.length >= ROWS_OPENED) continue;
    const known = Object.fromEntries(listed.map((field) => [field, own[field] ?? null]));
    const { rows: whole, error } = await callerOf(narrowedTo(known, tool), context)(task.inputs, twins.length + 1);
    if (error) throw new Rejected(`the example fails: ${error.message}`);
    // Without a row, a value of the list has moved since, which says nothing of the row's own page.
    if (whole.length > 0 && sampleRowsNotIn([wanted], whole, task.fields).length > 0) {
      throw new Rejected(`the example lacks the sample's ${quote(wanted)}`);
    }
    found.push(...whole);
  }
  return found;
}

/** Proves what a list's claims leave out, the fields from the rows' own pages, on as few records as will do. Gives some whole rows. */
export async function proveOwnPages(
  tool: ToolDefinition,
  part: ListPart,
  task: Task,
  draft: Draft,
  context: BuildContext,
): Promise<Row[]> {
  const sampled = await checkOnOwnPages(tool, part, task, context);
  if (draft.changeByReading || tool.marksRecords) return sampled;
  const call = callerOf(tool, context);
  const { rows, error } = await call(task.inputs, ROWS_OPENED);
  if (error) throw new Rejected(`the example fails: ${error.message}`);
  for (const input of draft.failedInputs.length === 0 ? draft.unusedInputs.slice(0, 1) : []) {
    const { error: failure } = await call(input, ROWS_OPENED);
    if (failure?.code === 'recipe_failed') throw new Rejected(`it fails: ${failure.message}`, [input]);
  }
  const opening = ({ steps }: ToolDefinition['recipe']): string =>
    JSON.stringify(steps.filter(({ op }) => op === 'each'));
  if (!tool.fallback || opening(tool.fallback) === opening(tool.recipe)) return rows;
  const shown = await callerOf({ ...tool, recipe: tool.fallback }, context)(task.inputs, ROWS_OPENED);
  const listed = task.fields.filter((field) => !part.details.includes(field));
  const problem = !shown.error && !difference(rows, shown.rows, listed) && difference(rows, shown.rows, task.fields);
  if (problem) throw new Rejected(problem, [task.inputs]);
  return rows;
}

/** Learns the list's checks from the list, and those of the other fields from the rows that the gate has opened. */
export async function withChecksOfFewRecords(
  tool: ToolDefinition,
  others: JsonObject[],
  context: BuildContext,
): Promise<ToolDefinition> {
  const part = listPartOf({ ...tool, fallback: undefined });
  if (!part) return withChecks(tool, others, context);
  const { checks } = await withChecks(part.tool, others, context);
  if (!checks || tool.marksRecords) return { ...tool, checks };
  const few = await withChecks({ ...tool, examples: tool.examples.slice(0, 1) }, [], context, ROWS_OPENED);
  const ofDetails = Object.entries(few.checks?.fields ?? {}).filter(([field]) => part.details.includes(field));
  return { ...tool, checks: { ...checks, fields: { ...checks.fields, ...Object.fromEntries(ofDetails) } } };
}

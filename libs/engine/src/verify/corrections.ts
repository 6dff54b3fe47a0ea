import type { Row, ToolDefinition } from '#recipes';
import { callerOf, quote } from '../probe/calls.js';
import { listPartOf } from '../probe/list-part.js';
import { breachesOf, isTaughtLocal, twinOf, type Lesson } from '../spec/corrections.js';
import type { Task } from '../spec/task.js';
import type { BuildContext } from '../spec/types.js';
import { VisibleList } from './by-value.js';
import { Rejected } from './rejected.js';
import { keepsToOwnPages } from './corrected-pages.js';
import type { Witness } from './witness.js';

/** A corrected row is sought this far down a list. */
export const ROWS_SEARCHED = 5000;

function hasTaughtFilter({ recipe }: ToolDefinition): boolean {
  return recipe.steps.some((step) => 'where' in step && step.where?.some(({ field }) => isTaughtLocal(field)));
}

/** What of an earlier correction's breaches the site's own changes do not explain. */
async function unexplained(
  lesson: Lesson,
  { missing, unwanted }: ReturnType<typeof breachesOf>,
  { tool, rows }: { tool: ToolDefinition; rows: Row[] },
  witness: Witness | undefined,
): Promise<ReturnType<typeof breachesOf>> {
  const visible = new VisibleList(missing.length > 0 && witness ? (await witness(lesson.input)).pages : []);
  const shown = missing.filter((row) => !visible.faultIn([row], Object.keys(row)));
  const isRecord = tool.outputSchema.type !== 'array';
  const rightOf = (row: Row, among: Row[]): Row | undefined => (isRecord ? among[0] : twinOf(row, among));
  return {
    // A record that is there with another value has moved on, unless that is the very value that was corrected.
    missing: shown.filter((row) => !rightOf(row, rows) && (lesson.notRows.length === 0 || rows.length === 0)),
    unwanted: unwanted.filter((row) => (rightOf(row, lesson.rows) ? rightOf(row, shown) : !hasTaughtFilter(tool))),
  };
}

/** Holds a tool to its corrections, and says what that proved. `witness` shows its list. */
export async function proveCorrections(
  tool: ToolDefinition,
  witness: Witness | undefined,
  task: Task,
  context: BuildContext,
): Promise<string[]> {
  if (!task.lessons?.length) return [];
  const part = listPartOf(tool);
  const call = callerOf(part?.tool ?? tool, context);
  const fields = task.fields.filter((field) => !part?.details.includes(field));
  const proved: string[] = [];
  for (const lesson of task.lessons) {
    const { input, isNew } = lesson;
    const about = `for ${quote(input)},`;
    const { rows, error } = await call(input, ROWS_SEARCHED);
    const breaches = breachesOf(lesson, rows, fields);
    const { missing, unwanted } = isNew ? breaches : await unexplained(lesson, breaches, { tool, rows }, witness);
    const whose = isNew ? 'the correction' : 'an earlier correction';
    if (error && (isNew || missing[0])) throw new Rejected(`${about} it fails: ${error.message}`);
    if (missing[0]) throw new Rejected(`${about} it lacks ${quote(missing[0])}, which ${whose} asks for`);
    if (unwanted[0]) throw new Rejected(`${about} it gives ${quote(unwanted[0])}, which ${whose} rules out`);
    const isKept = !part || (await keepsToOwnPages(lesson, { tool, part, listed: rows }, context));
    if (isKept && !error && breaches.missing.length + breaches.unwanted.length === 0)
      proved.push(`For ${quote(input)} it keeps to ${whose}.`);
  }
  return proved;
}

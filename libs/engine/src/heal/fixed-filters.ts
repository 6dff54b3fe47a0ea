import type { Condition, Place, Recipe, Step, ToolDefinition } from '#recipes';
import type { Inferred } from '../capture/types.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import { placesIn } from '../solve/locate.js';
import type { RowsStep } from '../solve/reading.js';
import { unique } from '../values/text.js';
import { exclusionReader } from './exclusions.js';
import { trialsOf } from './fewest-changes.js';
import { inputKey, Memories } from './memories.js';
import type { HealRequest } from './types.js';

/** The compiler finds a list's section again by itself. */
const SECTION = /^section_?$/;
/** And what only stands among its rows. */
const NOT_A_ROW = /^(not_a_row|summary_label)_*$/;
const INPUTS_STUDIED = { plain: 6, browser: 2 };

function isRowsStep(step: Step): step is RowsStep {
  return step.op === 'map' || step.op === 'select';
}

function isFixed({ field, is, value = '' }: Condition): boolean {
  return is !== 'filled' && !NOT_A_ROW.test(field) && !value.includes('{{');
}

function fixedFiltersOf(recipe: Recipe | undefined): { step: RowsStep; condition: Condition }[] {
  const steps = recipe?.steps.filter(isRowsStep) ?? [];
  return steps.flatMap((step) => (step.where ?? []).filter(isFixed).map((condition) => ({ step, condition })));
}

/** Whether the tool leaves out rows that its page shows, whatever the input. */
export function hasFixedFilter({ recipe }: ToolDefinition): boolean {
  return fixedFiltersOf(recipe).length > 0;
}

/** Whether it has a fixed filter that a build from its rows would not find again. */
export function hasUnseenFilter({ recipe }: ToolDefinition): boolean {
  return fixedFiltersOf(recipe).some(({ condition }) => !SECTION.test(condition.field));
}

function isOnKnownValue({ step, condition }: { step: RowsStep; condition: Condition }): boolean {
  return condition.is === 'equal' && !Object.hasOwn(step.fields, condition.field) && !SECTION.test(condition.field);
}

/** Every old row had the value that a filter asks for, so the compiler can find its new place as it does a field's. */
export function inferredFilters(
  { recipe }: ToolDefinition,
  { inputs = {}, sample, returns }: BuildRequest,
): Inferred | undefined {
  const filters = fixedFiltersOf(recipe)
    .filter(isOnKnownValue)
    .map(({ condition }, at) => ({
      field: `the value of filter ${at + 1}`,
      is: 'equal' as const,
      value: condition.value!,
    }));
  if (filters.length === 0) return undefined;
  const values = Object.fromEntries(filters.map(({ field, value }) => [field, value]));
  const rows = [sample!].flat().map((row) => ({ ...row, ...values }));
  return { inputs, sample: rows, returns: returns!, filters, notes: [] };
}

/** The rows that a new recipe reads for some inputs, before any filter. */
async function placesOf(
  tool: ToolDefinition,
  list: RowsStep,
  { all }: Memories,
  context: BuildContext,
): Promise<Place[]> {
  const inputs = unique([...all.map(({ input }) => input), ...tool.examples], inputKey);
  const count = INPUTS_STUDIED[tool.recipe.strategy === 'browser_script' ? 'browser' : 'plain'];
  const trials = await trialsOf(tool, tool.recipe, inputs.slice(0, count), context);
  return trials.flatMap((trial) => placesIn(list, trial?.pages ?? []));
}

/** The tool's new recipe with the old one's other filters, or nothing if it has no place for one. */
async function withFilters(
  tool: ToolDefinition,
  olds: (Recipe | undefined)[],
  memories: Memories,
  context: BuildContext,
): Promise<Recipe | undefined> {
  const fresh = tool.recipe;
  const list = fresh.steps.findLast(isRowsStep);
  const alike = olds.find((old) => old?.steps.findLast(isRowsStep)?.op === list?.op) ?? olds[0];
  const kept = fixedFiltersOf(alike).filter(
    (filter) => !isOnKnownValue(filter) && !SECTION.test(filter.condition.field),
  );
  if (!list || kept.length === 0) return fresh;
  const filtered: RowsStep = { ...list, where: [...(list.where ?? [])] };
  let places: Place[] | undefined;
  for (const [at, { step, condition }] of kept.entries()) {
    const local = step.locals?.[condition.field];
    if (local === undefined) {
      if (!Object.hasOwn(list.fields, condition.field)) return undefined;
      filtered.where!.push(condition);
      continue;
    }
    let reader = step.op === list.op ? local : undefined;
    if (condition.is === 'different') {
      places ??= await placesOf(tool, list, memories, context);
      reader = exclusionReader({ value: condition.value!, old: reader }, list, places, memories);
    }
    if (reader === undefined) return undefined;
    const field = `kept_also_by_${at + 1}`;
    filtered.locals = { ...filtered.locals, [field]: reader };
    filtered.where!.push({ ...condition, field });
  }
  return { ...fresh, steps: fresh.steps.map((step) => (step === list ? filtered : step)) };
}

export async function withOldFilters(
  fresh: ToolDefinition,
  request: HealRequest,
  context: BuildContext,
): Promise<ToolDefinition | undefined> {
  const { tool: old } = request;
  const memories = new Memories(request);
  const recipe = await withFilters(fresh, [old.recipe, old.fallback], memories, context);
  if (!recipe) return undefined;
  const browser = fresh.fallback && { ...fresh, recipe: fresh.fallback };
  const fallback = browser && (await withFilters(browser, [recipe, old.fallback, old.recipe], memories, context));
  return { ...fresh, recipe, fallback };
}

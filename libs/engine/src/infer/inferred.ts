import {
  escapeTemplate,
  type Condition,
  type MapStep,
  type Recipe,
  type Row,
  type SelectStep,
  type Step,
  type ToolDefinition,
} from '#recipes';
import type { FixedFilter, Inferred } from '../capture/types.js';
import type { BuildRequest, Draft } from '../spec/types.js';
import { defineTool } from '../spec/definition.js';
import { taskOf } from '../spec/task.js';
import { asText, sameText } from '../values/text.js';

const TESTS: Record<FixedFilter['is'], Condition['is'][]> = {
  equal: ['equal'],
  different: ['different'],
  at_least: ['at_least'],
  at_most: ['at_most'],
  above: ['at_least', 'different'],
  below: ['at_most', 'different'],
};

/** The request as if the user had given what was inferred. */
export function requestWith(request: BuildRequest, inferred: Inferred | undefined): BuildRequest {
  if (!inferred) return request;
  const { inputs, sample, returns } = inferred;
  return { ...request, inputs, sample: returns === 'record' ? sample[0] : sample, returns, fields: undefined };
}

/** The sample as the tool returns it: without the values that only its filters read, and the rows that they leave out. */
export function withoutFilterValues(inferred: Inferred | undefined): Inferred | undefined {
  if (!inferred) return undefined;
  const { sample, filters } = inferred;
  const isKept = (row: Row): boolean =>
    !filters.some(({ field, is, value }) => is === 'different' && sameText(asText(row[field]), value));
  const isShown = ([name]: [string, unknown]): boolean => !filters.some(({ field }) => field === name);
  return {
    ...inferred,
    sample: sample.filter(isKept).map((row) => Object.fromEntries(Object.entries(row).filter(isShown))),
  };
}

function filtered(step: MapStep | SelectStep, { field, is, value }: FixedFilter, at: number): MapStep | SelectStep {
  const { [field]: reader, ...fields } = step.fields;
  const local = `kept_by_${at + 1}`;
  const tests = TESTS[is].map((test) => ({ field: local, is: test, value: escapeTemplate(value), ignoreCase: true }));
  const where = [...(step.where ?? []), ...tests];
  return { ...step, fields, locals: { ...step.locals, [local]: reader! }, where };
}

/** Undefined if the recipe reads a filter's value anywhere but in its list. */
function recipeWith(recipe: Recipe | undefined, filters: FixedFilter[]): Recipe | undefined {
  const readsAll = (step: Step): step is MapStep | SelectStep =>
    'fields' in step && filters.every(({ field }) => Object.hasOwn(step.fields, field));
  if (!recipe?.steps.some(readsAll)) return undefined;
  const steps = recipe.steps.map((step) => (readsAll(step) ? filters.reduce(filtered, step) : step));
  return JSON.stringify(steps).includes(JSON.stringify(filters[0]!.field)) ? undefined : { ...recipe, steps };
}

/** Turns the fields that were compiled for the filters' sake into tests of the rows. */
export function draftWith(draft: Draft, request: BuildRequest, inferred: Inferred | undefined): Draft {
  if (!inferred?.filters.length) return { ...draft, inferred };
  const task = taskOf(requestWith(request, withoutFilterValues(inferred)));
  const candidates = draft.candidates.flatMap((tool): ToolDefinition[] => {
    const recipe = recipeWith(tool.recipe, inferred.filters);
    return recipe
      ? [defineTool(task, inferred.returns, recipe, recipeWith(tool.fallback, inferred.filters), tool.examples)]
      : [];
  });
  return { ...draft, candidates, inferred };
}

import { isDeepStrictEqual } from 'node:util';
import { diffRecipes, type Json, type JsonObject, type Recipe, type StepChange } from '#recipes';
import type { AnyVersion } from '../domain/version.js';

export interface PropertyChange {
  property: string;
  before?: Json;
  after?: Json;
}

export interface Comparison {
  from: number;
  to: number;
  steps: StepChange[];
  fallbackSteps: StepChange[];
  /** All else that differs, such as `strategy`, `summary`, `outputSchema`, `login` or `chain`. */
  properties: PropertyChange[];
}

const NO_STEPS: Recipe = { strategy: 'browser_script', steps: [] };

export function compareVersions(from: AnyVersion, to: AnyVersion): Comparison {
  const [before, after] = [propertiesOf(from), propertiesOf(to)];
  const names = new Set([...Object.keys(before), ...Object.keys(after)]);
  return {
    from: from.number,
    to: to.number,
    steps: diffRecipes(from.definition.recipe ?? NO_STEPS, to.definition.recipe ?? NO_STEPS),
    fallbackSteps: diffRecipes(from.definition.fallback ?? NO_STEPS, to.definition.fallback ?? NO_STEPS),
    properties: [...names]
      .filter((name) => !isDeepStrictEqual(before[name], after[name]))
      .map((property) => ({ property, before: before[property], after: after[property] })),
  };
}

function propertiesOf({ definition, loginId }: AnyVersion): Partial<JsonObject> {
  const strategy = definition.recipe?.strategy;
  return { ...definition, recipe: undefined, fallback: undefined, strategy, login: loginId ?? undefined };
}

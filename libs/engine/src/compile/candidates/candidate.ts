import type { JsonObject, Recipe, Step } from '#recipes';
import { guardsOfIgnoredInputs, readingSteps } from '../checks.js';
import type { Route } from '../prober.js';
import type { Evidence, Extraction } from '../rows/extraction.js';
import { rowsFrom } from '../rows/reading.js';
import type { Layout } from '../rows/types.js';
import type { Study } from '../study.js';

export interface Candidate {
  recipe: Recipe;
  extraction: Extraction;
  /** The steps after the fetch. */
  reading: Step[];
  guards: Step[];
  /** Inputs that were seen to have rows, those with the fewest pages first. */
  canaries: JsonObject[];
  isPaged: boolean;
}

export function recipeOf(route: Route, guards: Step[], reading: Step[]): Recipe {
  const { strategy, lead, fetch, checks = [], epilogue = [] } = route;
  // Through JSON, as it will be stored: members that are undefined fall away.
  return JSON.parse(
    JSON.stringify({ strategy, steps: [...guards, ...lead, fetch, ...checks, ...reading, ...epilogue] }),
  ) as Recipe;
}

export function unsentInputs(route: Route, { task }: Study): string[] {
  return Object.keys(task.inputs).filter((name) => !route.carries.includes(name));
}

export async function assemble(
  route: Route,
  layout: Layout,
  extraction: Extraction,
  evidence: Evidence,
  study: Study,
): Promise<Candidate> {
  const guards = guardsOfIgnoredInputs(extraction.step, evidence, study);
  const reading = await readingSteps(route, layout, extraction, evidence, study);
  const canaries = evidence.seen
    .filter(({ pages, input }) => rowsFrom(extraction.step, pages, input)?.length)
    .map(({ input }) => input);
  return {
    recipe: recipeOf(route, guards, reading),
    extraction,
    reading,
    guards,
    canaries,
    isPaged: route.fetch.paginate !== undefined,
  };
}

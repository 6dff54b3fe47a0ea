import { format } from 'date-fns';
import type { JsonObject, Recipe, Step } from '#recipes';
import { guardsOfIgnoredInputs, readingSteps } from '../checks.js';
import type { Route } from '../../probe/prober.js';
import type { Evidence, Extraction } from '../../solve/extraction.js';
import { rowsFrom } from '../../solve/reading.js';
import type { Layout } from '../../solve/types.js';
import { DeadEnd, type Study } from '../../probe/study.js';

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

/** Such a request would pass today, and give today's rows for ever. */
function checkNotDated({ lead, fetch }: Route): void {
  const sent = JSON.stringify([lead.filter(({ op }) => op === 'http' || op === 'goto'), fetch]);
  const now = new Date();
  const today = [now.toISOString().slice(0, 10), format(now, 'yyyy-MM-dd')].find((date) => sent.includes(date));
  if (today) throw new DeadEnd(`its request names today's date, ${today}; make the date an input`);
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
  checkNotDated(route);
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

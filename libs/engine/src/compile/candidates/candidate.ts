import { format } from 'date-fns/format';
import type { JsonObject, Recipe, Step } from '#recipes';
import { guardsOfIgnoredInputs, readingSteps } from '../checks.js';
import type { Route } from '../../probe/prober.js';
import type { Evidence, Extraction } from '../../solve/extraction.js';
import { rowsFrom } from '../../solve/reading.js';
import type { Layout } from '../../solve/types.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import { asText } from '../../values/text.js';
import { parametersSent } from '../../request/as-written.js';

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

/** A request that has a value of the example's own record, and gave no other record, could give only that one. */
function checkNotFrozen({ fetch }: Route, canaries: JsonObject[], { task, returns }: Study): void {
  if (returns !== 'record' || fetch.op !== 'http' || canaries.length > 1 || Object.keys(task.inputs).length === 0)
    return;
  const constants = new Set([...fetch.url.split(/[/?]/), ...Object.values(parametersSent(fetch)).flat()]);
  const field = task.fields.find(
    (name) => asText(task.sample[0]![name]).length > 2 && constants.has(asText(task.sample[0]![name])),
  );
  if (field) throw new DeadEnd(`its request holds the example's own "${field}"; make that an input`);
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
  checkNotFrozen(route, canaries, study);
  return {
    recipe: recipeOf(route, guards, reading),
    extraction,
    reading,
    guards,
    canaries,
    isPaged: route.fetch.paginate !== undefined,
  };
}

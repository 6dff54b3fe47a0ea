import { escapePattern, type JsonObject, type Row } from '#recipes';
import { endsWith, pageByBrowser, type Proof } from '../../paging/in-browser.js';
import { inputsThatMatter, type Route, type Trial } from '../../probe/prober.js';
import { NO_SINGLE_HIT } from '../checks.js';
import type { BrowserVisit } from '../routes/browser-survey.js';
import { withoutAsides } from '../../solve/asides.js';
import { fitExtraction, type Evidence } from '../../solve/extraction.js';
import { rowsFrom } from '../../solve/reading.js';
import type { Layout } from '../../solve/types.js';
import type { Study } from '../../probe/study.js';
import { sameRows } from '../../values/compare.js';
import { assemble, recipeOf, unsentInputs, type Candidate } from './candidate.js';
import { variedInput } from '../../spec/inputs.js';

/** What the browser showed for a few inputs. */
export interface BrowserSurvey {
  route: Route;
  layout: Layout;
  /** The example's comes first. */
  seen: Trial[];
  /** One list, followed past its first page. */
  proof?: Proof;
}

export async function surveyBrowser(
  { route, example, layout: located }: BrowserVisit,
  inputs: JsonObject[],
  study: Study,
): Promise<BrowserSurvey> {
  const others = await study.prober.observeAll(route, inputsThatMatter(route, inputs, study.task.inputs));
  const firstPages = [example, ...others.filter(({ error }) => !error)];
  const layout = await withoutAsides(located, { seen: firstPages, unmatched: [] }, study);
  if (study.returns === 'record' || study.task.isFirstPageOnly) return { route, layout, seen: firstPages };
  const { route: paged, proof } = await pageByBrowser(route, layout.shape, firstPages, study);
  const seen = firstPages.map((trial) =>
    trial.input === proof?.input ? proof : { ...trial, isComplete: endsWith(trial.pages[0]!, paged) },
  );
  return { route: paged, layout, seen, proof };
}

export async function browserCandidate(
  { route, layout, seen }: BrowserSurvey,
  study: Study,
  elsewhere: Evidence['elsewhere'],
): Promise<Candidate> {
  const unpaged = { ...route, fetch: { op: 'read' as const } };
  const isHeldToChoices = (input: JsonObject): boolean =>
    study.bindings.some(({ input: name, lookup }) => lookup && variedInput(input, study.task.inputs) === name);
  const unmatched = await study.prober.observeAll(
    unpaged,
    inputsThatMatter(route, study.probes.unmatched, study.task.inputs).filter((input) => !isHeldToChoices(input)),
  );
  const evidence: Evidence = { seen, unmatched, shown: [], elsewhere, unsent: unsentInputs(route, study) };
  return assemble(route, layout, await fitExtraction(layout, evidence, study), evidence, study);
}

/** A browser's route with a plain candidate's reading, less the checks on that candidate's own redirects. */
function readLike(plain: Candidate, route: Route): Candidate {
  const reading = plain.reading.filter((each) => each.op !== 'expect' || !each.samePath || each === NO_SINGLE_HIT);
  return { ...plain, reading, recipe: recipeOf(route, plain.guards, reading) };
}

/** The rendered page is usually the served one, and then what many served pages taught holds for the browser too. */
export function browserLike(
  plain: Candidate,
  served: Trial,
  { route, seen: [example] }: BrowserSurvey,
  study: Study,
): Candidate | undefined {
  const { step } = plain.extraction;
  const firstRows = ({ pages, input }: Trial): Row[] | undefined => rowsFrom(step, pages.slice(0, 1), input);
  const [ours, theirs] = [firstRows(served), firstRows(example!)];
  const isAlike = step.op === 'select' && ours && theirs && sameRows(ours, theirs, study.task.fields);
  if (
    !isAlike ||
    plain.isPaged !== (route.fetch.paginate !== undefined) ||
    unsentInputs(route, study).length !== (step.where ?? []).filter(({ value }) => value?.includes('{{input.')).length
  )
    return undefined;
  return readLike(plain, route);
}

/** Plain requests saw many more lists than the browser did. Where both follow a link, they know better how it ends. */
export function endingLike(browser: Candidate, plain: Candidate[]): Candidate {
  const [known] = plain
    .flatMap(({ recipe }) => (recipe.strategy === 'html_fetch' ? recipe.steps : []))
    .flatMap((step) => (step.op === 'http' && step.paginate && 'ending' in step.paginate ? step.paginate : []));
  const steps = browser.recipe.steps.map((step) =>
    known && step.op === 'read' && step.paginate?.promises
      ? { ...step, paginate: { ...step.paginate, ending: known.ending } }
      : step,
  );
  return { ...browser, recipe: { ...browser.recipe, steps } };
}

/** When the rendered page cannot be read, the browser still makes the page's own request, and that answer is read. */
export function browserOverhearing(plain: Candidate, { route }: BrowserSurvey): Candidate | undefined {
  const fetch = plain.recipe.steps
    .slice(
      0,
      plain.recipe.steps.findIndex(({ op }) => op === 'map'),
    )
    .findLast((step) => step.op === 'http');
  if (plain.recipe.strategy !== 'http_replay' || !fetch || plain.isPaged !== (route.fetch.paginate !== undefined))
    return undefined;
  const path = fetch.url.replace(/^(\{\{site\}\}|https?:\/\/[^/]+)/, '');
  const response = `^${path
    .split(/\{\{[^}]*\}\}/)
    .map(escapePattern)
    .join('.+')}$`;
  const overhearing = {
    ...route,
    lead: [...route.lead, ...(route.checks ?? [])],
    checks: [],
    fetch: { ...route.fetch, op: 'read' as const, response },
  };
  return readLike(plain, overhearing as Route);
}

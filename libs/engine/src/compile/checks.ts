import { compileField, selectAll, type ExpectStep, type Field, type LookupStep, type Page, type Step } from '#recipes';
import { wasRedirected } from '../net/addresses.js';
import { lineage } from '../page/dom.js';
import { descriptions } from '../page/selectors.js';
import { variedInput } from '../spec/inputs.js';
import { endCheck } from '../paging/ends.js';
import type { Route } from '../probe/prober.js';
import { fitSingleHit, isBesideRowPages } from '../solve/details.js';
import type { Evidence, Extraction } from '../solve/extraction.js';
import { rowsFrom, type RowsStep } from '../solve/reading.js';
import type { Layout } from '../solve/types.js';
import { asText, unique } from '../values/text.js';
import { DeadEnd, type Study } from '../probe/study.js';
import { checkInputPicks } from './inputs/same-record.js';
import { checksAgainstHits, heldToSought } from './inputs/sought.js';
import { mayBeBound } from '../values/unmatched.js';

const NARROW_SEARCHES = 2;

/** For a site whose single match cannot be read as a row. It holds for the browser too, which would be led there alike. */
export const NO_SINGLE_HIT: ExpectStep = { op: 'expect', samePath: true, what: 'the list and not its one match' };

function isOnNone(field: Field, pages: Page[]): boolean {
  const read = compileField(field);
  return pages.every((page) => read({ page }) === undefined);
}

/** The frame around the list. A page without it, such as "slow down" with status 200, is no page without rows. */
function landmarkChecks({ sightings: [sighting] }: Layout, pages: Page[]): ExpectStep[] {
  const frames = sighting!.place.nodes ? lineage(sighting!.place.nodes[0]!).slice(1, -2).reverse() : [];
  const named = frames
    .slice(0, 3)
    .flatMap((frame) => descriptions(frame).filter(({ css, cost }) => cost <= 1 || css === 'main'));
  const present = named.find(({ css }) => pages.every((page) => selectAll(css, page.html).length > 0))?.css;
  return present ? [{ op: 'expect', present, what: "the list's page" }] : [];
}

/** Searches for whole values of the sample, which are likelier than a word to have one match. */
async function narrowSearches(route: Route, { task, bindings, prober }: Study): Promise<Page[]> {
  const typed = bindings.find(({ input, isTyped }) => isTyped && typeof task.inputs[input] === 'string');
  if (!typed || route.fetch.op !== 'http' || !route.carries.includes(typed.input)) return [];
  const texts = task.sample.flatMap((row) => Object.values(row).filter((value) => typeof value === 'string'));
  const example = asText(task.inputs[typed.input]).toLowerCase();
  const whole = unique(texts.filter((text) => text.toLowerCase().includes(example) && text.length > example.length));
  const inputs = whole.slice(0, NARROW_SEARCHES).map((text) => ({ ...task.inputs, [typed.input]: text }));
  return (await prober.observeAll(route, inputs)).flatMap(({ pages }) => pages);
}

/** A search with one match may go straight to that record's page, which has no rows and yet is no empty answer. */
async function singleHitOf(
  route: Route,
  layout: Layout,
  extraction: Extraction,
  evidence: Evidence,
  study: Study,
): Promise<{ steps: Step[]; list?: RowsStep } | undefined> {
  const { step, places, each } = extraction;
  if (step.op !== 'select') return undefined;
  const example = evidence.seen[0]!.pages[0]!;
  const pages = evidence.seen.flatMap((seen) => seen.pages.slice(0, 1));
  const hasRows = (page: Page): boolean => Boolean(rowsFrom(step, [page], study.task.inputs)?.length);
  // A record's page may list related records just as the search does.
  const isRecordPage = (page: Page): boolean =>
    wasRedirected(page) && !wasRedirected(example) && isBesideRowPages(page, layout.sightings, places, study);
  const isHit = (page: Page): boolean =>
    new URL(page.url).pathname !== new URL(example.url).pathname && (!hasRows(page) || isRecordPage(page));
  const hit =
    pages.find((page) => isHit(page) && (wasRedirected(page) || study.bindings.some(({ isTyped }) => isTyped))) ??
    (await narrowSearches(route, study)).find(isRecordPage);
  if (!hit) return undefined;
  // A record's own page cannot be held to conditions that were found in the list.
  const record =
    each || study.task.conditions?.length
      ? undefined
      : ((await fitSingleHit(layout.sightings, hit, { shape: step, places }, study))?.step.steps.at(-1) as
          RowsStep | undefined);
  const lists = [...pages, ...evidence.unmatched.flatMap((seen) => seen.pages)].filter((page) => !isHit(page));
  const telling = Object.entries(record?.fields ?? {}).find(([, field]) => isOnNone(field, lists))?.[0];
  if (!record || !telling || (step.empty && hasRows(hit)))
    return wasRedirected(hit) ? { steps: [NO_SINGLE_HIT] } : undefined;
  const list = { ...step, empty: step.empty ?? record.fields[telling] };
  return { steps: [{ ...record, where: [{ field: telling, is: 'filled' }] }], list };
}

/** The steps that follow the fetch: what must hold of each page, and the reading of its rows. */
export async function readingSteps(
  route: Route,
  layout: Layout,
  extraction: Extraction,
  evidence: Evidence,
  study: Study,
): Promise<Step[]> {
  const { each } = extraction;
  const step = study.returns === 'record' ? await heldToSought(extraction.step, route, study) : extraction.step;
  if (study.returns === 'record') await checkInputPicks(step, route, evidence, study);
  const reading = each ? [step, each] : [step];
  const pages = [...evidence.seen, ...evidence.unmatched].flatMap((seen) => seen.pages);
  const neverMoves = route.fetch.op === 'http' && !pages.some(wasRedirected);
  if (study.returns === 'record' && wasRedirected(pages[0]!)) {
    const others = [...pages.filter(wasRedirected), ...evidence.unmatched.flatMap((seen) => seen.pages)];
    return [...(await checksAgainstHits(route, pages[0]!, others, study)), ...reading];
  }
  // A redirect may lead to another record, such as a successor or a near match.
  if (study.returns === 'record')
    return neverMoves ? [{ op: 'expect', samePath: true, what: 'the record' }, ...reading] : reading;
  const singleHit = await singleHitOf(route, layout, extraction, evidence, study);
  const staysPut: Step[] = neverMoves && !singleHit ? [{ op: 'expect', samePath: true, what: 'the list' }] : [];
  return [
    ...staysPut,
    ...landmarkChecks(layout, pages),
    ...(study.task.isFirstPageOnly ? [] : [endCheck(route, step, evidence.seen, study)]),
    ...extraction.guards,
    ...(singleHit?.steps ?? []),
    ...(singleHit?.list ? [singleHit.list] : reading),
  ];
}

/** Many sites list everything for a filter value that they do not know. Such an input is held to the values on offer. */
export function guardsOfIgnoredInputs(
  step: RowsStep,
  { unmatched }: Evidence,
  { task, bindings }: Study,
): LookupStep[] {
  return unmatched.flatMap(({ input, pages }) => {
    const name = variedInput(input, task.inputs)!;
    const isAnswered = rowsFrom(step, pages.slice(0, 1), input)?.length;
    const isFree = bindings.some((each) => each.input === name && (each.isTyped || each.patterns));
    if (!isAnswered || (mayBeBound(input[name]) && isFree)) return [];
    const offered = bindings.find((binding) => binding.input === name)?.offered;
    if (offered) return offered;
    throw new DeadEnd(`the site shows rows for a ${name} that cannot exist, and offers no choices to hold it to`);
  });
}

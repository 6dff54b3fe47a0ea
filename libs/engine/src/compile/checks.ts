import { compileField, type ExpectStep, type Field, type LookupStep, type Page, type Step } from '#recipes';
import { variedInput } from './inputs/probes.js';
import { jsonOf } from './json/documents.js';
import { signsOfMore } from './paging/by-request.js';
import { ANY_NEXT } from './paging/next-controls.js';
import type { Route } from './prober.js';
import { fitSingleHit } from './rows/details.js';
import type { Evidence, Extraction } from './rows/extraction.js';
import { rowsFrom, type RowsStep } from './rows/reading.js';
import type { Layout } from './rows/types.js';
import { DeadEnd, type Study } from './study.js';

function isOnNone(field: Field, pages: Page[]): boolean {
  const read = compileField(field);
  return pages.every((page) => read({ page }) === undefined);
}

/** Where no second page was ever seen, a sign of one is an error and not a list cut short. */
function endChecks(route: Route, pages: Page[]): ExpectStep[] {
  if (route.fetch.paginate) return [];
  const documents = pages.flatMap((page) => (jsonOf(page) === undefined ? [] : [page.json]));
  const inJson = signsOfMore(documents).map((path): Field => ({
    path,
    transforms: [{ op: 'text' }, { op: 'pattern', pattern: '^(?:[^f0]|0.|f[^a]).*' }],
  }));
  const inHeader: Field = { header: 'link', transforms: [{ op: 'pattern', pattern: 'rel="?(next)' }] };
  const signs = documents.length > 0 ? [...inJson, inHeader] : [ANY_NEXT];
  if (documents.length > 0 && !signs.every((sign) => isOnNone(sign, pages))) {
    throw new DeadEnd('an answer says that its list goes on, and no way to the rest was found');
  }
  return signs
    .filter((sign) => isOnNone(sign, pages))
    .map((absent) => ({ op: 'expect', absent, what: 'no further page' }));
}

function wasRedirected({ url, requestedUrl }: Page): boolean {
  const pathOf = (address: string): string => new URL(address).pathname.replace(/\/$/, '');
  return pathOf(url) !== pathOf(requestedUrl);
}

/** A search with one match may go straight to that record's page, which has no rows and yet is no empty answer. */
async function singleHitSteps(
  layout: Layout,
  extraction: Extraction,
  evidence: Evidence,
  study: Study,
): Promise<Step[] | undefined> {
  const { step, places, each } = extraction;
  const listPath = new URL(evidence.seen[0]!.pages[0]!.url).pathname;
  const pages = evidence.seen.flatMap((seen) => seen.pages.slice(0, 1));
  const isHit = (page: Page): boolean =>
    new URL(page.url).pathname !== listPath && !rowsFrom(step, [page], study.task.inputs)?.length;
  const hit = pages.find(
    (page) => isHit(page) && (wasRedirected(page) || study.bindings.some(({ isTyped }) => isTyped)),
  );
  if (!hit || step.op !== 'select') return undefined;
  const record = each
    ? undefined
    : ((await fitSingleHit(layout.sightings, hit, places, study))?.step.steps.at(-1) as RowsStep | undefined);
  const lists = [...pages, ...evidence.unmatched.flatMap((seen) => seen.pages)].filter((page) => !isHit(page));
  const telling = Object.entries(record?.fields ?? {}).find(([, field]) => isOnNone(field, lists))?.[0];
  if (!record || !telling) return wasRedirected(hit) ? [{ op: 'expect', samePath: true, what: 'the list' }] : undefined;
  return [{ ...record, where: [{ field: telling, is: 'filled' }] }];
}

/** The steps that follow the fetch: what must hold of each page, and the reading of its rows. */
export async function readingSteps(
  route: Route,
  layout: Layout,
  extraction: Extraction,
  evidence: Evidence,
  study: Study,
): Promise<Step[]> {
  const { step, each } = extraction;
  const reading = each ? [step, each] : [step];
  if (study.returns === 'record') return reading;
  const pages = [...evidence.seen, ...evidence.unmatched].flatMap((seen) => seen.pages);
  const singleHit = await singleHitSteps(layout, extraction, evidence, study);
  const staysPut: Step[] =
    route.fetch.op === 'http' && !singleHit && !pages.some(wasRedirected)
      ? [{ op: 'expect', samePath: true, what: 'the list' }]
      : [];
  return [...staysPut, ...endChecks(route, pages), ...(singleHit ?? []), ...reading];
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
    // Every row is below a huge maximum, so rows for a number prove nothing.
    if (!isAnswered || (typeof input[name] === 'number' && bindings.find((each) => each.input === name)?.isTyped))
      return [];
    const offered = bindings.find((binding) => binding.input === name)?.offered;
    if (offered) return offered;
    throw new DeadEnd(`the site shows rows for a ${name} that cannot exist, and offers no choices to hold it to`);
  });
}

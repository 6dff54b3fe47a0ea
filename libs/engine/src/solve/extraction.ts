import { setImmediate as breathe } from 'node:timers/promises';
import type { EachStep, Field, JsonObject, Page, Place, Reader, Row } from '#recipes';
import { SUMMARY_LOCAL, summaryReader } from './html/summary-rows.js';
import { DeadEnd, type Study } from '../probe/study.js';
import { spread, unique } from '../values/text.js';
import { readAll } from './choose-reader.js';
import { DETAIL_LOCAL, fitDetails } from './details.js';
import { briefly, fitFields } from './fields.js';
import { placesIn } from './locate.js';
import { emptyState, filterByInput, filterBySearch, pinnedIdentity, type Narrowing } from './narrowing.js';
import { rowsFrom, type RowsStep } from './reading.js';
import { filterBySection } from './sections.js';
import { statedTotal } from './totals.js';
import type { Layout, Observation } from './types.js';

export interface Evidence {
  /** What the example and other inputs gave. */
  seen: Observation[];
  /** What nonsense gave. */
  unmatched: Observation[];
  /** The rows that the browser showed for some of `seen`. */
  shown: { input: JsonObject; rows: Row[] }[];
  /** Inputs that the site is not sent. */
  unsent: string[];
}

export interface Extraction {
  step: RowsStep;
  each?: EachStep;
  places: Place[];
  /** Other values for the inputs that pick rows on the page. */
  alternatives: JsonObject[];
  cost: number;
}

const PLACES_STUDIED = 400;
const PAGES_STUDIED = 16;

function narrowed(step: RowsStep, { name, reader, tests }: Narrowing): RowsStep {
  const local = Object.hasOwn(step.fields, name) ? `${name}_` : name;
  const where = tests.map((test) => ({ field: local, ...test }));
  return { ...step, locals: { ...step.locals, [local]: briefly(reader) }, where: [...(step.where ?? []), ...where] };
}

function withLocal(step: RowsStep, name: string, reader: Reader): RowsStep {
  return { ...step, locals: { ...step.locals, [name]: briefly(reader) } };
}

function withTotal(step: RowsStep, { seen, unmatched }: Evidence): RowsStep {
  const unfiltered = { ...step, where: undefined };
  const counts = [...seen, ...unmatched].flatMap(({ pages, input, isComplete }) => {
    const rows = rowsFrom(unfiltered, pages, input);
    return pages[0] && rows ? { page: pages[0], rows: rows.length, isComplete } : [];
  });
  const total = statedTotal(counts, step);
  return total ? { ...step, total: briefly(total) } : step;
}

/** A page that shows rows for nonsense must say so in words, or the tool could not tell its rows from an answer. */
function withEmptyState(step: RowsStep, { unmatched }: Evidence, filled: Page[], { task }: Study): RowsStep {
  const misleading = unmatched.find(({ pages, input }) => rowsFrom(step, pages.slice(0, 1), input)?.length);
  const empty = misleading && step.op === 'select' ? emptyState(misleading, task.inputs, filled) : undefined;
  return empty ? { ...step, empty } : step;
}

/** Leaves out the rows that sum up the others, unless the sample has one. */
function filterBySummary({ sightings }: Layout, places: Place[]): Narrowing | undefined {
  const reader = summaryReader(places);
  const sampled = sightings.map(({ place }) => place);
  if (!reader || readAll(reader, sampled).some(Boolean)) return undefined;
  return { name: SUMMARY_LOCAL, reader, tests: [{ is: 'equal', value: '' }] };
}

/** Turns a layout into the step that reads every row, with all that the other inputs' pages teach. */
export async function fitExtraction(layout: Layout, evidence: Evidence, study: Study): Promise<Extraction> {
  const { task, returns } = study;
  const { sightings } = layout;
  const isRecord = returns === 'record';
  const pages = unique(
    evidence.seen.flatMap((each) => each.pages),
    ({ text }) => text,
  );
  const shape = layout.refine?.(spread(pages, PAGES_STUDIED)) ?? layout.shape;
  // A record's page that is really a "not found" page would make every field look optional.
  const missing = isRecord
    ? evidence.unmatched.flatMap((each) => emptyState(each, task.inputs, [layout.page]) ?? [])
    : [];
  const isMissing = (page: Page): boolean =>
    missing.some((empty) => rowsFrom({ op: 'select', fields: { empty } }, [page], {})?.length);
  const filled = pages.filter((page) => !isMissing(page) && placesIn(shape, [page]).length > 0);
  const summary = isRecord ? undefined : filterBySummary(layout, placesIn(shape, filled));
  const rowsIn = (some: Page[]): Place[] =>
    placesIn(shape, some).filter((place) => !summary || !readAll(summary.reader, [place])[0]);
  const all = rowsIn(filled);
  const places = unique([...sightings.map(({ place }) => place), ...spread(all, PLACES_STUDIED)]);
  const shown = evidence.shown.flatMap(({ input, rows }) => {
    const same = evidence.seen.find((each) => each.input === input && each.isComplete);
    return same ? { places: rowsIn(same.pages), rows } : [];
  });

  await breathe();
  const { readers, lacking, cost } = fitFields(task.fields, sightings, places, isRecord, shown);
  const fields: Record<string, Field> = Object.fromEntries(
    Object.entries(readers).map(([field, reader]) => [field, briefly(reader)]),
  );
  if (lacking.length === task.fields.length)
    throw new DeadEnd('no field is read the same way from each row of the sample');
  let step: RowsStep = { ...shape, fields };

  await breathe();
  const typed = evidence.unsent.filter((input) =>
    study.bindings.some((binding) => binding.input === input && binding.isTyped),
  );
  for (const input of typed) {
    const search = filterBySearch(input, task, Object.keys(fields));
    if (!search)
      throw new DeadEnd(`the page searches for "${input}" by itself, in something other than the sample's fields`);
    step = { ...step, where: [...(step.where ?? []), search] };
  }
  const filters = evidence.unsent
    .filter((input) => !typed.includes(input))
    .map((input) => ({ input, ...filterByInput(input, task, sightings, all) }));
  const alternatives = filters.flatMap(({ input, values }) =>
    values.map((value) => ({
      ...task.inputs,
      [input]: typeof task.inputs[input] === 'number' ? Number(value) : value,
    })),
  );
  const strays = rowsIn(evidence.unmatched.flatMap((each) => each.pages.slice(0, 1)));
  const section = isRecord || filters.length > 0 ? undefined : filterBySection(task, sightings, all, strays);
  step = [summary, ...filters, section].filter((each) => each !== undefined).reduce(narrowed, step);
  step = withEmptyState(step, evidence, isRecord ? filled : [layout.page], study);

  if (!isRecord) {
    const lists = evidence.seen.map((each) => each.pages.map((page) => rowsIn([page])));
    const identity = section ? undefined : pinnedIdentity(lists, shape.op === 'select');
    if (identity) step = { ...withLocal(step, 'identity', identity), distinct: 'identity' };
    await breathe();
    if (evidence.unsent.length === 0 || step.op === 'map') step = withTotal(step, evidence);
  }
  if (lacking.length === 0) return { step, places, alternatives, cost };

  const details = await fitDetails(sightings, lacking, places, study);
  if (!details)
    throw new DeadEnd(
      `the sample's ${lacking.map((field) => `"${field}"`).join(', ')} is neither in the rows nor on their own pages`,
    );
  return { step: withLocal(step, DETAIL_LOCAL, details.lead.reader), each: details.step, places, alternatives, cost };
}

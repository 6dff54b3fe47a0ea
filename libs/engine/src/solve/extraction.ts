import { setImmediate as breathe } from 'node:timers/promises';
import { type EachStep, type ExpectStep, type JsonObject, type Page, type Place, type Reader } from '#recipes';
import { CutList, DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { sameRows } from '../values/compare.js';
import { spread, unique } from '../values/text.js';
import { DETAIL_LOCAL } from './detail-leads.js';
import { readAll } from './proposals.js';
import { waysToApply } from './conditions.js';
import { fitDetails, type Details } from './details.js';
import { settle } from './doubts.js';
import { emptyState } from './empty-state.js';
import { extentOf, type Extent } from './extent.js';
import { doubtAboutField, doubtAboutGaps } from './field-doubts.js';
import type { ShownRows } from './field-solver.js';
import { briefly, fitFields, type FittedFields } from './fields.js';
import { guardsOfRows } from './guards.js';
import { labelledRows } from './left-out.js';
import { withoutTail } from './list-tail.js';
import { placesIn } from './locate.js';
import { filterByInput, filterBySearch, narrowed, passing } from './narrowing.js';
import { nestingOf } from './nested-rows.js';
import { inShownOrder } from './order.js';
import { fitPicked } from './picked.js';
import { rowsFrom, type RowsStep } from './reading.js';
import { doPagesOverlap, pinnedIdentity } from './repeated-rows.js';
import { filterBySection, isSectionLocal } from './sections.js';
import { hiddenRowsDoubt, sightOf, withNeededHiding } from './sight.js';
import { asFormerly, extentOfFormer, formerStep } from './taught/former.js';
import { heldToLessons } from './taught/leaving-out.js';
import { lessonsSeen, sightLessons } from './taught/sightings.js';
import { widened } from './taught/widening.js';
import { statedTotal } from './totals.js';
import type { Evidence, Layout, Sighting } from './types.js';

export type { Evidence };

export interface Extraction {
  step: RowsStep;
  each?: EachStep;
  /** What must hold of each page for its reading to be believed. */
  guards: ExpectStep[];
  places: Place[];
  /** Other values for the inputs that pick rows on the page. */
  alternatives: JsonObject[];
  readsHiddenRows?: boolean;
  cost: number;
}

const PLACES_STUDIED = 400;

function withLocal(step: RowsStep, name: string, reader: Reader): RowsStep {
  return { ...step, locals: { ...step.locals, [name]: briefly(reader) } };
}

function withTotal(step: RowsStep, { seen, unmatched }: Evidence, { evidence }: Study): RowsStep {
  const unfiltered = { ...step, where: undefined };
  const counts = [...seen, ...unmatched].flatMap(({ pages, input, isComplete }) => {
    const rows = rowsFrom(unfiltered, pages, input);
    const isDisputed = evidence.some((other) => JSON.stringify(other) === JSON.stringify(input));
    return pages[0] && rows ? { page: pages[0], rows: rows.length, isComplete, isDisputed } : [];
  });
  const total = statedTotal(counts, step);
  return total ? { ...step, total: briefly(total) } : step;
}

/** A page that shows rows for nonsense must say that it found nothing, or the tool could not tell them from an answer. */
function withEmptyState(step: RowsStep, { seen, unmatched }: Evidence, { task }: Study): RowsStep {
  const firstRows = ({ pages, input }: Evidence['seen'][0]): JsonObject[] =>
    rowsFrom(step, pages.slice(0, 1), input) ?? [];
  const misleading = unmatched.find((each) => firstRows(each).length > 0);
  if (!misleading || step.op !== 'select') return step;
  const [strays, fields] = [firstRows(misleading), Object.keys(step.fields)];
  const answers = seen.filter(
    (each, at) => at === 0 || (firstRows(each).length > 0 && !sameRows(firstRows(each), strays, fields)),
  );
  const rows = placesIn(step, misleading.pages.slice(0, 1)).flatMap(({ nodes }) => nodes ?? []);
  const empty = emptyState(
    misleading,
    task.inputs,
    answers.flatMap(({ pages }) => pages.slice(0, 1)),
    rows,
  );
  return empty ? { ...step, empty } : step;
}

/** The tests by which the inputs that the site is not sent pick rows, and the other values that those inputs could have. */
function inputFilters(
  step: RowsStep,
  { sightings }: Layout,
  all: Place[],
  unsent: string[],
  study: Study,
): { step: RowsStep; alternatives: JsonObject[]; picks: boolean } {
  const { task, bindings } = study;
  const typed = unsent.filter((input) => bindings.some((binding) => binding.input === input && binding.isTyped));
  const searches = typed.map((input) => {
    const search = filterBySearch(input, task, Object.keys(step.fields));
    if (search) return search;
    throw new DeadEnd(`the page searches for "${input}" by itself, in something other than the sample's fields`);
  });
  const filters = unsent
    .filter((input) => !typed.includes(input))
    .map((input) => ({ input, ...filterByInput(input, task, sightings, all) }));
  const alternatives = filters.flatMap(({ input, values }) =>
    values.map((value) => ({
      ...task.inputs,
      [input]: typeof task.inputs[input] === 'number' ? Number(value) : value,
    })),
  );
  const searched = searches.length > 0 ? { ...step, where: [...(step.where ?? []), ...searches] } : step;
  return { step: filters.reduce(narrowed, searched), alternatives, picks: filters.length > 0 };
}

/** A record's page that is really a "not found" page would make every field look optional. */
function pagesWithRecords(pages: Page[], { page }: Layout, { unmatched }: Evidence, { task }: Study): Page[] {
  const missing = unmatched.flatMap((each) => emptyState(each, task.inputs, [page]) ?? []);
  return pages.filter((each) => missing.every((empty) => readAll(empty, [{ page: each }])[0] === undefined));
}

/** Turns a layout into the step that reads every row, with all that the other inputs' pages teach. */
export async function fitExtraction(located: Layout, given: Evidence, study: Study): Promise<Extraction> {
  const { task } = study;
  const isRecord = study.returns === 'record';
  const fetched = unique(
    given.seen.flatMap(({ pages }) => pages),
    ({ text }) => text,
  );
  const pages = isRecord ? pagesWithRecords(fetched, located, given, study) : fetched;
  const evidence = {
    ...given,
    seen: given.seen.filter((each, at) => !isRecord || at === 0 || pages.includes(each.pages[0]!)),
  };
  const { layout, hiding } = sightOf(located, pages, study);
  const { sightings } = layout;
  const hidden = hiding.length > 0 ? hiding.join(', ') : undefined;
  await breathe();
  const view = (page: Page): Page => (layout.page.isInLines ? page.inLines() : page).without(hidden);
  const visible = (of: Extent): RowsShape => ({ ...of.shape, ...(hidden && { hidden }) });
  const former = formerStep(layout, evidence.seen[0]!.pages[0]!, study);
  const found = former ? extentOfFormer(former, layout) : extentOf(layout, evidence, task, view);
  const lessons = lessonsSeen(task, evidence);
  const taught = sightLessons(lessons, { layout, shape: visible(found), former }, view, task);
  const extent = taught.length > 0 ? widened(found, taught, layout, pages.map(view), task) : found;
  const shape = visible(extent);
  const rowsIn = (some: Page[]): Place[] =>
    extent.filters.reduce((places, filter) => passing(filter, places), placesIn(shape, some));
  const all = rowsIn(pages);
  const belonging = [...sightings, ...taught];
  const corrected = rowsIn(lessons.find(({ isNew }) => isNew)?.pages ?? []);
  const places = [...belonging.map(({ place }) => place), ...spread(all, PLACES_STUDIED)];
  const teaching = { sightings: taught, former, places: corrected };
  const shown = evidence.shown.flatMap(({ input, rows }) => {
    const same = evidence.seen.find((each) => each.input === input && each.isComplete);
    return same ? { places: rowsIn(same.pages), rows } : [];
  });
  await breathe();
  const example = task.picked || task.conditions?.length ? rowsIn(evidence.seen[0]!.pages) : [];
  const fit = (known: Sighting[], ...more: ShownRows[]): FittedFields =>
    fitFields(task.fields, known, places, isRecord, [...shown, ...more], task.picked?.names, teaching, layout.proposal);
  const { readers, contested, lacking, cutShort, gapped, cost } =
    task.picked && !isRecord ? fitPicked(task.picked, sightings, example, fit) : fit(sightings);
  if (lacking.length === task.fields.length)
    throw new DeadEnd('no field is read the same way from each row of the sample');

  const elsewhere = [...lacking, ...(isRecord ? [] : cutShort)];
  const whole = taught.filter(({ row }) => elsewhere.every((field) => Object.hasOwn(row, field)));
  const detailsBy = (more: Sighting[]): Promise<Details | undefined> =>
    fitDetails([...sightings, ...more], elsewhere, { shape, places }, study);
  let details = elsewhere.length > 0 ? await detailsBy(whole) : undefined;
  // The page of a row that was corrected earlier may have changed since.
  if (!details && elsewhere.length > 0 && whole.some(({ isNew }) => !isNew))
    details = await detailsBy(whole.filter(({ isNew }) => isNew));
  if (!details && (lacking.length > 0 || (cutShort.length > 0 && shape.op === 'map' && given.isShown))) {
    const names = elsewhere.map((field) => `"${field}"`).join(', ');
    throw new DeadEnd(
      taught.length > 0
        ? `nothing in the rows or on their own pages gives ${names} both as corrected and as in the other rows`
        : `the sample's ${names} is neither in the rows nor on their own pages`,
    );
  }
  const own = Object.keys(readers).filter((field) => !details || !elsewhere.includes(field));
  const bare: RowsStep = {
    ...shape,
    fields: Object.fromEntries(own.map((field) => [field, briefly(readers[field]!)])),
  };

  await breathe();
  const { step: picked, alternatives, picks } = inputFilters(bare, layout, all, evidence.unsent, study);
  const strays = rowsIn(evidence.unmatched.flatMap((each) => each.pages.slice(0, 1)));
  // The former version's filters are in the extent, unless a missing row has spoken against one.
  const isSettled = former !== undefined && extent.filters.length === found.filters.length;
  const section = isRecord || picks || isSettled ? undefined : filterBySection(task, belonging, all, strays);
  const labelled = labelledRows(task, belonging, isRecord || former ? [] : places, Object.values(readers));
  let step = [...extent.filters, section, ...labelled.filters]
    .filter((each) => each !== undefined)
    .reduce(narrowed, picked);
  step = withEmptyState(step, evidence, study);

  const aboutFields = own.flatMap((field) => (contested[field] ? doubtAboutField(field, contested[field]) : []));
  const aboutGaps = own.filter((field) => !isRecord && gapped.includes(field)).map(doubtAboutGaps);
  const read = {
    op: step.op,
    readers: Object.fromEntries(own.map((field) => [field, readers[field]!])),
    example,
    places,
  };
  const conditions = (former ? [] : (task.conditions ?? [])).flatMap((condition) => waysToApply(condition, read) ?? []);
  for (const doubt of [...conditions, ...extent.doubts, ...labelled.doubts, ...aboutFields, ...aboutGaps])
    step = await settle(step, doubt, evidence, study);
  const sampled = sightings.map(({ place }) => place);
  step = withoutTail(step, pages, sampled);
  const nesting = isRecord || former ? undefined : nestingOf(step, pages, sampled);
  step = nesting?.step ?? step;
  for (const doubt of nesting?.doubts ?? []) step = await settle(step, doubt, evidence, study);
  step = inShownOrder(withNeededHiding(step, hiding, evidence), evidence);
  const folded = hiddenRowsDoubt(step, evidence);
  if (folded) step = await settle(step, former ? asFormerly(folded, step, former, lessons) : folded, evidence, study);
  const rows = { belonging: belonging.map(({ place }) => place), seen: spread(all, PLACES_STUDIED) };
  step = await heldToLessons(step, lessons, rows, evidence, study);

  if (!isRecord) {
    const lists = evidence.seen.map((each) => each.pages.map((page) => rowsIn([page])));
    const hasSections = Object.keys(step.locals ?? {}).some(isSectionLocal);
    const overlap = !hasSections && !evidence.seen.some(({ isWindowed }) => isWindowed) && doPagesOverlap(lists);
    const identity = hasSections ? undefined : pinnedIdentity(lists, shape.op === 'select', overlap);
    if (overlap && !identity)
      throw new CutList('its pages repeat rows of each other, and the rows have no link or id that tells them apart');
    if (identity) step = { ...withLocal(step, 'identity', identity), distinct: 'identity' };
    await breathe();
    if (evidence.unsent.length === 0 || step.op === 'map') step = withTotal(step, evidence, study);
  }
  const readsHiddenRows = folded !== undefined && step.op === 'select' && !step.hidden;
  if (details) step = withLocal(step, DETAIL_LOCAL, details.lead.reader);
  // What the list shows whole in a row needs no request for that row.
  const isListed = details !== undefined && lacking.length === 0 && cutShort.every((field) => !contested[field]);
  const listed = Object.fromEntries((isListed ? cutShort : []).map((field) => [field, `${field}_listed`]));
  for (const [field, local] of Object.entries(listed))
    step = withLocal(step, local, { ...readers[field], required: undefined });
  const each = details && { ...details.step, ...(isListed && { listed }) };
  // A real input's page without rows may be the very case that a guard is for, so it cannot speak against one.
  const withRows = pages.filter((page) => placesIn(step, [page]).length > 0);
  const served = [...withRows, ...evidence.unmatched.flatMap((each) => each.pages)];
  const guards = isRecord ? [] : guardsOfRows(step, layout, served, study);
  return { step, guards, each, places, alternatives, readsHiddenRows, cost };
}

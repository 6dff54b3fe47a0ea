import type { Element } from 'domhandler';
import { memoizeWeakly, tableCells, textOf, type Page, type Place } from '#recipes';
import { childrenOf, lineage, parentOf, rootsOf, shownElements } from '../../page/dom.js';
import { ROW_TAGS, tablesIn } from '../../page/tables.js';
import type { Task } from '../../spec/task.js';
import { valueKey } from '../../values/compare.js';
import { kindOf } from '../../values/kinds.js';
import { asText, cheapest, groupedBy, isBlank, unique } from '../../values/text.js';
import { metadataReaders } from '../metadata-readers.js';
import { coverage, type Layout, type Sighting } from '../types.js';
import { addHeadings, preferInner, SHARED } from './inner-rows.js';
import { selectorOfRows } from './membership.js';
import { isOneColumn, rowsPlacedLike, rowsWithin } from './rows.js';
import { SampleSpots } from './sample-spots.js';
import { spotCost } from './spots.js';

const PARTS_OF_TABLES = new Set(['td', 'th', 'body', 'html']);
const HAS_LINES = /<(br|pre)\b/i;
const ANCHORS_TRIED = 8;
const LEVELS_TRIED = 14;
const LONGEST_ROW = 50_000;
const MISSING = 20;

/** Two fields with one value, which the place has only once. */
function sharesSpots({ row, place }: Sighting, fields: string[], spots: SampleSpots): boolean {
  const alike = groupedBy(
    fields.filter((field) => !isBlank(row[field])),
    (field) => valueKey(row[field]),
  ).filter(({ length }) => length > 1);
  return alike.some(([field, ...others]) => {
    const own = new Set(spots.of(row, field!).map(({ element }) => element));
    const inside = shownElements(rootsOf(place)).filter(
      (each) => own.has(each) && !childrenOf(each).some((child) => own.has(child)),
    );
    return inside.length <= others.length;
  });
}

function summarise(sightings: Sighting[], spots: SampleSpots, task: Task): Pick<Layout, 'fields' | 'cost'> {
  let cost = 0;
  const fields = task.fields.filter((field) => {
    const filled = sightings.filter(({ row }) => !isBlank(row[field]));
    const costs = filled.map(({ row, place }) => spots.costIn(place, row, field));
    if (costs.length === 0 || costs.includes(undefined)) return false;
    cost += Math.max(...(costs as number[]));
    return true;
  });
  return { fields, cost: cost + (sightings.some((each) => sharesSpots(each, fields, spots)) ? SHARED : 0) };
}

/** Gives each row of the sample the place that holds most of it, the anchor included; among equals, one beside the model. */
function assign(places: Place[], model: Element, anchor: string, spots: SampleSpots, task: Task): Sighting[] {
  const free = new Set(places);
  return task.sample.flatMap((row) => {
    const holders = spots.holdersOf(
      row,
      isBlank(row[anchor]) ? task.fields.find((name) => !isBlank(row[name]))! : anchor,
    );
    const hasMerged = [...holders.keys()].some(({ attribs }) => 'rowspan' in attribs);
    const options = [...free]
      .filter((place) => (hasMerged ? rootsOf(place) : place.nodes!).some((node) => holders.has(node)))
      .map((place) => {
        const costs = task.fields.map(
          (field) => spots.costIn(place, row, field) ?? (isBlank(row[field]) ? 0 : MISSING),
        );
        return {
          place,
          cost: costs.reduce((sum, cost) => sum + cost, place.nodes![0]!.parent === model.parent ? 0 : 0.1),
        };
      });
    const [best] = cheapest(options);
    if (!best) return [];
    free.delete(best.place);
    return { row, place: best.place };
  });
}

/** The rows of the page's tables that hold the element, innermost first. Sections of one row each repeat further up. */
function rowsAround(element: Element, page: Page, fields: number): Place[] {
  const line = lineage(element).slice(0, -2).slice(0, LEVELS_TRIED);
  return line
    .filter((node) => textOf(node).length <= LONGEST_ROW)
    .flatMap((node): Place[] => {
      const tables = tablesIn(parentOf(node)!);
      const runs = tables.flatMap(({ rows, isRun }) => (isRun ? rows.filter((row) => row.includes(node)) : []));
      const repeats = tables.some(({ rows, isRun }) => !isRun && rows.some(([row]) => row === node));
      const isCell = PARTS_OF_TABLES.has(node.name) && fields === 1;
      const single = !isCell && (repeats || fields > 1) ? [{ page, nodes: [node] }] : [];
      return [...single, ...(fields > 1 ? runs : []).map((nodes) => ({ page, nodes, isRun: true }))];
    });
}

/** How little speaks for its being a row: it repeats nowhere, or it is a mere part of one. */
function doubtAbout({ nodes, isRun }: Place, places: Place[], sightings: Sighting[]): number {
  const [model] = nodes as [Element];
  const siblings = childrenOf(parentOf(model)!);
  const repeats =
    ROW_TAGS.has(model.name) ||
    siblings.some(
      (other) => other !== model && other.name === model.name && (isRun || kindOf(other) === kindOf(model)),
    );
  const isScattered = sightings.some(({ place }) => place.nodes![0]!.parent !== model.parent);
  const opensLate = isRun && !siblings.slice(0, 2).some((first) => first.name === model.name);
  return (
    (isRun ? 1 : 0) +
    (opensLate ? 0.2 : 0) +
    (nodes!.slice(1).some(({ name }) => name === model.name) ? 0.1 : 0) +
    (repeats ? 0 : places.length === 1 ? 3 : 0.4) +
    (isScattered ? 0.02 : 0) +
    (PARTS_OF_TABLES.has(model.name) ? 0.3 : 0) -
    lineage(model).length / 20 +
    nodes!.length / 1000
  );
}

/** Runs that open with the end of the row before leave a rest after the last row, which lacks the part with the anchor. */
function isOutOfStep({ row, place }: Sighting, places: Place[], anchor: string, spots: SampleSpots): boolean {
  if (!place.isRun || isBlank(row[anchor])) return false;
  const holders = spots.holdersOf(row, anchor);
  const part = place.nodes!.find((node) => holders.has(node));
  const hasPart = ({ nodes }: Place): boolean => nodes!.some(({ name }) => name === part?.name);
  return places.slice(0, -1).every(hasPart) && !hasPart(places.at(-1)!);
}

/** A row holds the values of the rows within it too, so a sighting moves to the innermost that has them all. */
function withInnerRows(places: Place[], model: Element, anchor: string, spots: SampleSpots, task: Task): Sighting[] {
  const outer = assign(places, model, anchor, spots, task);
  const within = outer.length > 0 && task.sample.length > 1 ? places.flatMap(rowsWithin).reverse() : [];
  if (within.length === 0) return outer;
  const isWhole = ({ row, place }: Sighting): boolean =>
    task.fields.every((field) => isBlank(row[field]) || spots.costIn(place, row, field) !== undefined);
  const inner = assign(within, model, anchor, spots, task).filter(isWhole);
  const rest = task.sample.filter((row) => !inner.some((each) => each.row === row));
  return rest.length === 0 ? outer : [...assign(places, model, anchor, spots, { ...task, sample: rest }), ...inner];
}

function listLayout(model: Place, anchor: string, spots: SampleSpots, task: Task): Layout[] {
  const { page } = spots;
  const places = rowsPlacedLike(model, page);
  const sightings = withInnerRows(places, model.nodes![0]!, anchor, spots, task);
  if (sightings.length === 0) return [];
  const { fields, cost } = summarise(sightings, spots, task);
  const isMiscut = isOneColumn(sightings[0]!.place, places) || isOutOfStep(sightings[0]!, places, anchor, spots);
  let rows: string | undefined;
  const layout: Layout = {
    page,
    returns: 'list',
    shape: {
      op: 'select',
      // Most layouts lose to another before their selector is needed.
      get rows() {
        return (rows ??= selectorOfRows(layout, task));
      },
      ...(model.isRun && { run: true }),
      ...(page.isInLines && { lines: true }),
    },
    sightings,
    fields,
    cost: cost + doubtAbout(model, places, sightings) + (isMiscut ? 3 : 0),
  };
  return [layout];
}

function listLayouts(spots: SampleSpots, task: Task): Layout[] {
  const anchors = task.fields.flatMap((field) => {
    const row = task.sample.find((each) => spots.of(each, field).length > 0);
    if (!row) return [];
    const isShared = unique(task.sample, (each) => valueKey(each[field])).length < task.sample.length;
    const isMissing = task.sample.some((each) => spots.of(each, field).length === 0);
    const isShort = asText(row[field]).length < 4;
    const cost = Math.log(spots.of(row, field).length) + (isShared ? 4 : 0) + (isMissing ? 6 : 0) + (isShort ? 2 : 0);
    return { field, row, cost };
  });
  const tried = new Set<string>();
  const ids = new Map<Element, number>();
  const idOf = (node: Element): number => ids.get(node) ?? ids.set(node, ids.size).size - 1;
  const layouts = cheapest(anchors, 2).flatMap(({ field, row }) => {
    const ranked = spots.of(row, field).map((spot) => {
      const around = {
        page: spots.page,
        nodes: [lineage(spot.element).find(({ name }) => ROW_TAGS.has(name)) ?? spot.element],
      };
      const nearby = task.fields.filter((other) => spots.costIn(around, row, other) !== undefined);
      return { element: spot.element, cost: spotCost(spot) - 2 * nearby.length };
    });
    return cheapest(ranked, ANCHORS_TRIED)
      .flatMap(({ element }) => rowsAround(element, spots.page, task.fields.length))
      .filter(({ nodes }) => {
        const key = `${idOf(nodes![0]!)} ${nodes!.length}`;
        return !tried.has(key) && tried.add(key);
      })
      .flatMap((model) => listLayout(model, field, spots, task));
  });

  const ranked = layouts.sort((a, b) => coverage(b) - coverage(a) || a.cost - b.cost);
  if (ranked[0] && ranked[0].fields.length > 1) preferInner(ranked);
  const fullest = ranked.reduce<Layout | undefined>(
    (best, each) => (!best || each.fields.length > best.fields.length ? each : best),
    undefined,
  );
  for (const inner of fullest ? ranked.filter(({ fields }) => fields.length < fullest.fields.length).slice(0, 4) : []) {
    if (addHeadings(inner, fullest!)) break;
  }
  return ranked;
}

function recordLayouts(spots: SampleSpots, task: Task): Layout[] {
  const { page } = spots;
  const sightings = [{ row: task.sample[0]!, place: { page } }];
  const whole: Layout = {
    page,
    returns: 'record',
    shape: { op: 'select' },
    sightings,
    ...summarise(sightings, spots, task),
  };
  const isStated = (field: string): boolean => metadataReaders(page, field, task.sample[0]![field]!).length > 0;
  whole.fields = task.fields.filter((field) => whole.fields.includes(field) || isStated(field));
  if (!/<th[\s>]/i.test(page.text)) return [whole];
  // A record shown as a table of one row is best read by its columns.
  const tableRows = listLayouts(spots, task).filter(({ sightings: [first] }) => {
    const { nodes, isRun } = first!.place;
    const isData = ({ nodes: other }: Place): boolean => childrenOf(other![0]!).some(({ name }) => name === 'td');
    const isHeaded = !isRun && tableCells(nodes![0]!).some(({ header }) => header);
    return isHeaded && rowsPlacedLike(first!.place, page).filter(isData).length === 1;
  });
  const asRecords = tableRows.map((layout): Layout => ({ ...layout, returns: 'record', cost: layout.cost - 1 }));
  return [...asRecords, whole];
}

/** One page is searched for the same sample several times: as a list and as a record, and by each step of a stage. */
const spotsOn = memoizeWeakly((page: Page) => new SampleSpots(page));

function layoutsOn(page: Page, task: Task, returns: Layout['returns']): Layout[] {
  const spots = spotsOn(page);
  return (returns === 'list' ? listLayouts(spots, task) : recordLayouts(spots, task)).filter(
    ({ fields }) => fields.length > 0,
  );
}

export function htmlLayouts(page: Page, task: Task, returns: Layout['returns']): Layout[] {
  const layouts = layoutsOn(page, task, returns);
  const most = Math.max(0, ...layouts.map(coverage));
  const isWhole = layouts.some(
    ({ sightings, fields }) => sightings.length === task.sample.length && fields.length === task.fields.length,
  );
  if (returns === 'record' || most === 0 || isWhole || page.isInLines || !HAS_LINES.test(page.text)) return layouts;
  // Rows that are only lines of text have no elements of their own.
  return [...layoutsOn(page.inLines(), task, returns).filter((layout) => coverage(layout) > most), ...layouts];
}

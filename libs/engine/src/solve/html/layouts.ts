import type { Element } from 'domhandler';
import { placesOf, tableCells, type Page, type Place, type Row } from '#recipes';
import type { Layout, RowsShape, Sighting } from '../types.js';
import type { Task } from '../../spec/task.js';
import { valueKey } from '../../values/compare.js';
import { asText, cheapest, isBlank, unique } from '../../values/text.js';
import { bodyOf, childrenOf, contains, lineage, parentOf, rootsOf, siblingBefore } from '../../page/dom.js';
import { metadataReaders } from '../metadata-readers.js';
import { peersOf, selectorOfPeers } from './peers.js';
import { findSpots, spotCost, type Spot } from './spots.js';

const ROW_TAGS = new Set(['tr', 'li', 'article']);
const CELL_TAGS = new Set(['td', 'th', 'body', 'html', 'tbody']);
const ANCHORS_TRIED = 8;

/** Where a page has each value of the sample. */
class SampleSpots {
  private readonly found = new Map<string, Spot[]>();
  private readonly holders = new Map<string, Map<Element, number>>();

  constructor(readonly page: Page) {}

  of(row: Row, field: string): Spot[] {
    const value = row[field];
    if (isBlank(value)) return [];
    const key = valueKey(value);
    if (!this.found.has(key)) this.found.set(key, findSpots(bodyOf(this.page), value!, this.page));
    return this.found.get(key)!;
  }

  /** The elements that have the value in them, each with the cost of its best spot. */
  holdersOf(row: Row, field: string): Map<Element, number> {
    const key = valueKey(row[field]);
    let costs = this.holders.get(key);
    if (!costs) {
      this.holders.set(key, (costs = new Map<Element, number>()));
      for (const spot of this.of(row, field)) {
        for (const at of lineage(spot.element)) costs.set(at, Math.min(costs.get(at) ?? Infinity, spotCost(spot)));
      }
    }
    return costs;
  }

  /** The cost of the best spot inside the roots, if there is one. */
  costIn(roots: Element[], row: Row, field: string): number | undefined {
    const holders = this.holdersOf(row, field);
    const inside = roots.flatMap((root) => holders.get(root) ?? []);
    return inside.length > 0 ? Math.min(...inside) : undefined;
  }

  fieldsIn(roots: Element[], row: Row): string[] {
    return Object.keys(row).filter((field) => this.costIn(roots, row, field) !== undefined);
  }
}

function summarise(sightings: Sighting[], spots: SampleSpots, task: Task): Pick<Layout, 'fields' | 'cost'> {
  let cost = 0;
  const fields = task.fields.filter((field) => {
    const filled = sightings.filter(({ row }) => !isBlank(row[field]));
    const costs = filled.map(({ row, place }) => spots.costIn(rootsOf(place), row, field));
    if (costs.length === 0 || costs.includes(undefined)) return false;
    cost += Math.max(...(costs as number[]));
    return true;
  });
  return { fields, cost };
}

/** Gives each row of the sample the place that holds most of it, the anchor included; among equals, one beside the model. */
function assign(places: Place[], model: Element, anchor: string, spots: SampleSpots, task: Task): Sighting[] {
  const free = new Set(places);
  return task.sample.flatMap((row) => {
    const holders = spots.holdersOf(row, anchor);
    const options = [...free]
      .map((place) => ({ place, roots: rootsOf(place) }))
      .filter(({ roots }) => roots.some((root) => holders.has(root)))
      .map(({ place, roots }) => {
        const costs = task.fields.map((field) => spots.costIn(roots, row, field) ?? (isBlank(row[field]) ? 0 : 20));
        return { place, cost: costs.reduce((sum, cost) => sum + cost, roots[0]!.parent === model.parent ? 0 : 0.1) };
      });
    const [best] = cheapest(options);
    if (!best) return [];
    free.delete(best.place);
    return { row, place: best.place };
  });
}

function hasTwin(element: Element): boolean {
  const shape = (of: Element): string => `${of.name} ${childrenOf(of)[0]?.name}`;
  return childrenOf(parentOf(element) ?? element).some((other) => other !== element && shape(other) === shape(element));
}

/** The ancestors of a spot that could be its row: the one that stands beside the other rows, and any that repeats below it. */
function rowCandidates(spot: Element, others: Element[], task: Task): Element[] {
  const line = lineage(spot);
  const shared = line.findIndex((ancestor) => others.some((other) => other !== spot && contains(ancestor, other)));
  const below = (shared < 0 ? line.slice(0, 10) : line.slice(0, shared)).filter(({ name }) => !CELL_TAGS.has(name));
  const mayBeRow = (element: Element): boolean =>
    ROW_TAGS.has(element.name) || (hasTwin(element) && (task.fields.length > 1 || shared < 0));
  return unique([...below.filter(mayBeRow), ...(shared < 0 ? [] : below.slice(-1))]);
}

function listLayout(
  model: Element,
  inner: Element,
  run: boolean,
  anchor: string,
  spots: SampleSpots,
  task: Task,
): Layout[] {
  const { page } = spots;
  const held = contains(model, inner) ? inner : undefined;
  const purpose = {
    values: [...Object.values(task.inputs), ...task.sample.flatMap((row) => Object.values(row))].map(asText),
  };
  const shapeFor = (pages: Page[]): RowsShape => {
    const { css } = selectorOfPeers(model, unique([page, ...pages]), held, purpose);
    return { op: 'select', rows: css, ...(run && { run }) };
  };
  const places = run ? placesOf(shapeFor([]), page) : peersOf(model, page, held).map((row) => ({ page, nodes: [row] }));
  const sightings = assign(places, model, anchor, spots, task);
  if (sightings.length === 0) return [];
  const { fields, cost } = summarise(sightings, spots, task);
  const isLonely = places.length === 1 && !ROW_TAGS.has(model.name);
  const isScattered = sightings.some(({ place }) => place.nodes![0]!.parent !== model.parent);
  let shape: RowsShape | undefined;
  return [
    {
      page,
      returns: 'list',
      // Most layouts lose to another before their selector is needed.
      get shape() {
        return (shape ??= shapeFor([]));
      },
      sightings,
      fields,
      cost: cost + (run ? 1 : 0) + (isLonely ? 3 : 0) + (isScattered ? 0.5 : 0) - lineage(model).length / 1000,
      refine: shapeFor,
    },
  ];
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
  const tried = new Set<Element>();
  return cheapest(anchors, 2).flatMap(({ field, row }) => {
    const others = task.sample.flatMap((other) =>
      other === row ? [] : spots.of(other, field).map(({ element }) => element),
    );
    const ranked = spots.of(row, field).map(({ element, ...spot }) => {
      const nearby = spots.fieldsIn([lineage(element).find((at) => ROW_TAGS.has(at.name)) ?? element], row);
      return { element, cost: spotCost({ element, ...spot }) - 2 * nearby.length };
    });
    return cheapest(ranked, ANCHORS_TRIED).flatMap(({ element }) => {
      const strangers = others.filter((other) => !contains(other, element) && !contains(element, other));
      const models = rowCandidates(element, strangers, task).filter((model) => !tried.has(model) && tried.add(model));
      return models.flatMap((model) => {
        const single = listLayout(model, element, false, field, spots, task);
        if (model !== models.at(-1) || single[0]?.fields.length === task.fields.length) return single;
        const starts = [model, siblingBefore(model), siblingBefore(siblingBefore(model) ?? model)];
        const runs = starts.flatMap((start) => (start ? listLayout(start, element, true, field, spots, task) : []));
        return [...single, ...runs.filter(({ sightings }) => sightings.every(({ place }) => place.nodes!.length > 1))];
      });
    });
  });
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
  whole.fields = task.fields.filter(
    (field) => whole.fields.includes(field) || metadataReaders(page, field, task.sample[0]![field]!).length > 0,
  );
  // A record shown as a table of one row is best read by its columns.
  const tableRows = listLayouts(spots, task).filter(({ sightings: [first] }) => {
    const [row] = first!.place.nodes!;
    return row?.name === 'tr' && tableCells(row).some(({ header }) => header) && peersOf(row, page).length === 1;
  });
  const asRecords = tableRows.map((layout): Layout => ({ ...layout, returns: 'record', cost: layout.cost - 1 }));
  return [...asRecords, whole];
}

export function htmlLayouts(page: Page, task: Task, returns: Layout['returns']): Layout[] {
  const spots = new SampleSpots(page);
  return (returns === 'list' ? listLayouts(spots, task) : recordLayouts(spots, task)).filter(
    ({ fields }) => fields.length > 0,
  );
}

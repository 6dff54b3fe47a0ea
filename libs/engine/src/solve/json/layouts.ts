import { percentDecoded, placesOf, type Page, type Place, type Row } from '#recipes';
import { dataOf } from '../../runtime/json-of.js';
import { jsonTablesOf, type JsonTable } from '../../page/json-tables.js';
import type { RowsShape } from '../../probe/types.js';
import type { Task } from '../../spec/task.js';
import { asText, cheapest, isBlank, scalarsOf } from '../../values/text.js';
import type { Layout, Sighting } from '../types.js';
import { jsonReaders } from './readers.js';

const TABLES_TRIED = 12;
const PLACES_COMPARED = 40;
const MISSING = 20;

type TableRow = JsonTable['rows'][number];

/** Without the spaces, escapes and signs of grouping that conversions change. */
function bare(text: string): string {
  return text.toLowerCase().replace(/\\[nrt]|[\s\\.,]/g, '');
}

/** Not by `memoizeWeakly`, which would take a site's own member `memos` for its store. */
const bareTexts = new WeakMap<object, string>();

function bareContainer(json: object): string {
  if (!bareTexts.has(json)) bareTexts.set(json, bare(JSON.stringify(json)));
  return bareTexts.get(json)!;
}

/** How many of the sample row's values a row spells out. It is cheap, and only orders what is looked at closely. */
function likeness(row: Row): (candidate: Partial<TableRow>) => number {
  const values = Object.values(row)
    .flatMap((value) => scalarsOf(value).slice(0, 1))
    .map((value) => bare(asText(value)));
  return ({ json, key = '' }) => {
    const text = typeof json === 'object' && json !== null ? bareContainer(json) : bare(asText(json));
    const name = bare(key);
    const found = values.filter((value) => text.includes(value) || name.includes(value)).length;
    // Of two rows that have as much, the shorter has less of it by chance.
    return found === 0 ? 0 : found + 1 / (2 + text.length);
  };
}

function likelyPlaces(places: Place[], row: Row): Place[] {
  if (places.length <= PLACES_COMPARED) return places;
  const rate = likeness(row);
  const ranked = places.map((place) => ({ place, cost: -rate(place) }));
  return cheapest(ranked, PLACES_COMPARED).map(({ place }) => place);
}

function likelyTables(page: Page, { sample }: Task): JsonTable[] {
  const tables = jsonTablesOf(page);
  if (tables.length <= TABLES_TRIED) return tables;
  const rates = sample.slice(0, 3).map(likeness);
  const ranked = tables.map((table) => {
    const best = rates.map((rate) => table.rows.reduce((most, row) => Math.max(most, rate(row)), 0));
    return { table, cost: -best.reduce((sum, each) => sum + each, 0) };
  });
  const likely = ranked.filter(({ cost }) => cost < 0);
  return cheapest(likely, TABLES_TRIED).map(({ table }) => table);
}

function costIn(place: Place, row: Row, field: string): number {
  return isBlank(row[field]) ? 0 : (cheapest(jsonReaders(place, field, row[field]!))[0]?.cost ?? MISSING);
}

/** A key that is itself data, such as a version, is not there for another input. */
function shapeCost(shape: RowsShape): number {
  const path = shape.op === 'map' ? shape.path : '';
  return (
    (path.includes('.*') ? 1 : 0) + (/\['[^']*\d[^']*'\]|\d\d/.test(path) ? 4 : 0) + path.split(/[.[]/).length / 10
  );
}

function layoutOf(page: Page, shape: RowsShape, returns: Layout['returns'], task: Task): Layout[] {
  let free: Set<Place>;
  try {
    free = new Set(placesOf(shape, page));
  } catch {
    return [];
  }
  // Among an object's counts and flags, its one list is no row.
  const lists = [...free].filter(({ json }) => Array.isArray(json));
  if (lists.length * 2 < free.size) for (const list of lists) free.delete(list);
  const costs = new Map<string, number>();
  const sightings = task.sample.flatMap((row): Sighting[] => {
    const options = likelyPlaces([...free], row).map((place) => {
      const each = task.fields.map((field) => costIn(place, row, field));
      return { place, each, cost: each.reduce((sum, cost) => sum + cost) };
    });
    const [best] = cheapest(options);
    const found = task.fields.filter((field, index) => !isBlank(row[field]) && best && best.each[index]! < MISSING);
    if (!best || found.length * 2 < task.fields.filter((field) => !isBlank(row[field])).length) return [];
    free.delete(best.place);
    task.fields.forEach((field, index) => costs.set(field, Math.max(costs.get(field) ?? 0, best.each[index]!)));
    return [{ row, place: best.place }];
  });
  const fields = task.fields.filter((field) => (costs.get(field) ?? MISSING) < MISSING);
  const cost = fields.reduce((sum, field) => sum + costs.get(field)!, 0) + shapeCost(shape);
  return sightings.length > 0 && fields.length > 0 ? [{ page, returns, shape, sightings, fields, cost }] : [];
}

export function jsonLayouts(page: Page, task: Task, returns: Layout['returns']): Layout[] {
  const layoutsOf = ({ path, embedded }: Omit<JsonTable, 'rows'>): Layout[] =>
    layoutOf(page, { op: 'map', path, ...(embedded && { embedded }) }, returns, task);
  const tables = likelyTables(page, task);
  if (returns === 'list') return tables.flatMap(layoutsOf);
  // A record may be the one row of a list, or the row that an input picks out of many.
  if (dataOf(page) !== undefined) return [{ path: '$' }, ...tables].flatMap(layoutsOf);
  // A page that was asked for by an input is the record's own, and is read field by field from markup and metadata.
  const address = percentDecoded(page.requestedUrl).toLowerCase();
  const inputs = Object.values(task.inputs).map((input) => asText(input).toLowerCase());
  if (inputs.every((input) => address.slice(task.site.length).includes(input))) return [];
  return tables.filter(({ rows }) => rows.length > 1).flatMap(layoutsOf);
}

import { placesOf, type Page, type Place, type Row } from '#recipes';
import type { Layout, RowsShape, Sighting } from '../types.js';
import type { Task } from '../../spec/task.js';
import { conversions } from '../values/conversions.js';
import { asText, cheapest, isBlank, unique } from '../../values/text.js';
import { documentsOf, type JsonDocument } from '../../page/json-documents.js';
import { nodesOf, pathOfAll, type Keys } from '../../page/json-leaves.js';
import { jsonReaders } from './readers.js';

const SHAPES_TRIED = 12;
const PLACES_COMPARED = 100;
const MISSING = 20;

function costIn(place: Place, row: Row, field: string): number {
  return isBlank(row[field]) ? 0 : (cheapest(jsonReaders(place, field, row[field]!))[0]?.cost ?? MISSING);
}

/** In a long list, only the rows that spell out most of the sample row's values are worth a close look. */
function likelyPlaces(places: Place[], row: Row): Place[] {
  if (places.length <= PLACES_COMPARED) return places;
  const values = Object.values(row).map((value) => JSON.stringify(asText(value)).slice(1, -1));
  const ranked = places.map((place) => {
    const text = `${place.key} ${JSON.stringify(place.json)}`;
    return { place, cost: -values.filter((value) => text.includes(value)).length };
  });
  return cheapest(ranked, PLACES_COMPARED).map(({ place }) => place);
}

/** A key that is itself data, such as a version, is not there for another input. */
function shapeCost(shape: RowsShape): number {
  const path = shape.op === 'map' ? shape.path : '';
  return (
    (path.endsWith('.*') ? 1 : 0) + (/\['[^']*\d[^']*'\]|\d\d/.test(path) ? 4 : 0) + path.split(/[.[]/).length / 10
  );
}

function layoutOf(page: Page, shape: RowsShape, returns: Layout['returns'], task: Task): Layout[] {
  let free: Set<Place>;
  try {
    free = new Set(placesOf(shape, page));
  } catch {
    return [];
  }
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

/** Paths to the lists, and to the objects used as lists, that have a value of the sample in or as one of their members. */
function listPaths({ json }: JsonDocument, page: Page, task: Task): string[] {
  const nodes = nodesOf(json);
  const holders = task.fields.flatMap((field) => {
    const found = task.sample.map((row) => {
      const value = row[field];
      if (isBlank(value)) return [];
      const fits = (given: typeof value): boolean =>
        conversions(given!, value!, page).some(({ isPartial }) => !isPartial);
      return nodes.filter(({ keys, value: given }) => fits(given) || keys.at(-1) === value).map(({ keys }) => keys);
    });
    const [first, second] = found.filter((keys) => keys.length > 0);
    return first ? { first: first.slice(0, 20), second: second ?? [], cost: first.length } : [];
  });
  const paths = cheapest(holders, 2).flatMap(({ first, second }) =>
    first.flatMap((keys) => {
      const partsAt = (other: Keys): number => keys.findIndex((key, level) => key !== other[level]);
      const rest = (of: Keys, level: number): string => pathOfAll(of.slice(level + 1));
      const isFork = (level: number): boolean =>
        second.some((other) => partsAt(other) === level && rest(other, level) === rest(keys, level));
      return keys.flatMap((key, level) => {
        if (typeof key === 'number') return pathOfAll(keys.slice(0, level + 1));
        return isFork(level) ? `${pathOfAll(keys.slice(0, level))}.*` : [];
      });
    }),
  );
  return unique(paths).slice(0, SHAPES_TRIED);
}

export function jsonLayouts(page: Page, task: Task, returns: Layout['returns']): Layout[] {
  return documentsOf(page).flatMap((document) => {
    const shape = (path: string): RowsShape => ({
      op: 'map',
      path,
      ...(document.embedded && { embedded: document.embedded }),
    });
    const lists = listPaths(document, page, task).flatMap((path) => layoutOf(page, shape(path), returns, task));
    // A record may be the one row of a list, or the row that an input picks out of many.
    return returns === 'list' ? lists : [...layoutOf(page, shape('$'), returns, task), ...lists];
  });
}

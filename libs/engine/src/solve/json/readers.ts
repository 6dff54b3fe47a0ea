import { isObject, readPath, type Json, type Place, type Reader } from '#recipes';
import { lastName, nodesOf, pathOf, pathOfAll, type Keys, type Leaf } from '../../page/json-leaves.js';
import { affinity, cheapest, isBlank, unique } from '../../values/text.js';
import { entryFields } from '../entry-fields.js';
import { thoseThatFit, withTransforms } from '../fitting.js';
import type { Hypothesis } from '../types.js';
import { conversions } from '../values/conversions.js';
import { splits } from '../values/splits.js';

const LONGEST_TEXT_TO_CUT = 300;

/** An index, or a key that is itself data (a version, an id), rarely holds for another row. */
function pathCost(keys: Keys, field: string): number {
  const chance = keys.filter((key) => typeof key === 'number' || /\d{2}|\d\.\d|[\s/]/.test(key)).length;
  return 1 + keys.length * 0.2 + chance * 3 - affinity(field, lastName(keys)) - affinity(field, keys.join(' ')) / 2;
}

/** An integer that is too long for a number is parsed as text, but the next row's may be short enough. */
function mayBeNumber(given: Json): boolean {
  return typeof given === 'string' && /^-?\d{16,}$/.test(given);
}

/** The ways from a value that a reader gives to the sample's. */
export function converting({ page }: Place, given: Json, value: Json): Hypothesis[] {
  return cheapest(conversions(given, value, page), 4)
    .filter(({ isPartial }) => !isPartial || (given as string).length <= LONGEST_TEXT_TO_CUT)
    .map(({ transforms, cost, isPartial }) => ({
      reader: withTransforms({}, transforms.length === 0 && mayBeNumber(given) ? [{ op: 'text' }] : transforms),
      cost: cost + (isPartial ? 2 : 0),
    }));
}

export function joined(start: Reader, cost: number, ways: Hypothesis[]): Hypothesis[] {
  return ways.map((way) => ({ reader: { ...start, ...way.reader }, cost: cost + way.cost }));
}

/** Paths to a value and its like: in all the lists on the way, so that groups come whole, or in the last alone. */
function pathsToAll(keys: Keys, field: string): Hypothesis[] {
  const last = keys.findLastIndex((key) => typeof key === 'number');
  const named = (kept: Keys): number =>
    pathCost(
      kept.filter((key) => typeof key === 'string'),
      field,
    );
  const inLast = pathOf(keys.slice(0, last)) + pathOfAll(keys.slice(last)).slice(1);
  const isGrouped = last > keys.findIndex((key) => typeof key === 'number');
  return [
    // A lone value may be a list in another row.
    { reader: { path: pathOfAll(keys).replace(/\[\*\]$/, '') }, cost: named(keys) + (last < 0 ? 4 : 0) },
    ...(isGrouped ? [{ reader: { path: inLast }, cost: named(keys) + 4 }] : []),
  ];
}

/** The members of an object that is used as a list. */
function pathToMembers(keys: Keys, field: string): Hypothesis[] {
  if (typeof keys.at(-1) !== 'string' || keys.length < 2) return [];
  return [{ reader: { path: `${pathOf(keys.slice(0, -1))}.*` }, cost: pathCost(keys, field) + 5 }];
}

function valueLists(place: Place, nodes: Leaf[], field: string, [first]: Json[]): Hypothesis[] {
  return nodes.flatMap(({ keys, value }) => {
    const ways = converting(place, value, first!);
    const whole = ways.length > 0 ? [...pathsToAll(keys, field), ...pathToMembers(keys, field)] : [];
    const cut = typeof value === 'string' ? splits(value, first!, place.page) : [];
    return [
      ...whole.flatMap(({ reader, cost }) => joined({ ...reader, all: true }, cost, ways)),
      ...joined({ path: pathOf(keys), all: true }, pathCost(keys, field), cut),
    ];
  });
}

function objectReaders({ page, json }: Place, paths: Hypothesis[], sample: Json[]): Hypothesis[] {
  return unique(paths, ({ reader }) => reader.path).flatMap(({ reader, cost }) => {
    const entries = readPath(reader.path!, json ?? null)
      .flat()
      .map((entry) => ({ page, json: entry }));
    const fields = entryFields(entries, sample, jsonReaders);
    return fields ? joined(reader, cost, [fields]) : [];
  });
}

function containerReaders(place: Place, nodes: Leaf[], field: string, value: Json): Hypothesis[] {
  if (!Array.isArray(value)) {
    const objects = nodes.filter((node) => isObject(node.value) && !node.keys.some((key) => typeof key === 'number'));
    const paths = objects.map(({ keys }) => ({ reader: { path: pathOf(keys) }, cost: pathCost(keys, field) }));
    return objectReaders(place, paths, [value]);
  }
  if (!isObject(value[0])) return valueLists(place, nodes, field, value);
  const paths = nodes
    .filter(({ keys, value: entry }) => isObject(entry) && keys.length > 0)
    .flatMap(({ keys }) => [...pathsToAll(keys, field), ...pathToMembers(keys, field)]);
  return objectReaders(place, joined({ all: true }, 0, cheapest(paths)), value);
}

export function jsonReaders(place: Place, field: string, value: Json): Hypothesis[] {
  if (isBlank(value)) return [];
  const nodes = nodesOf(place.json ?? null);
  if (typeof value === 'object') return thoseThatFit(containerReaders(place, nodes, field, value), place, value);
  const inside = nodes.flatMap(({ keys, value: given }) => {
    const ways = converting(place, given, value);
    return ways.length > 0 ? joined({ path: pathOf(keys) }, pathCost(keys, field), ways) : [];
  });
  return place.key === undefined
    ? inside
    : [...joined({ key: true }, 1, converting(place, place.key, value)), ...inside];
}

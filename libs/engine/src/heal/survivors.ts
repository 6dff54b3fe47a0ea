import type { Json, Page, Place, Reader, Row } from '#recipes';
import { pageOf, responsesOf } from '../capture/pages.js';
import type { Capture } from '../capture/types.js';
import { dataOf } from '../runtime/json-of.js';
import { fittingReaders, readAll, UNREADABLE, type Reading } from '../solve/proposals.js';
import { locate, placesIn } from '../solve/locate.js';
import type { Layout, Sighting } from '../solve/types.js';
import type { Returns, Task } from '../spec/task.js';
import { sameValue } from '../values/compare.js';
import { asText, isBlank, unique } from '../values/text.js';
import { textTest } from '../explore/findings.js';

/** Old rows that a page still has, read as they are now. */
export interface Survivors {
  page: Page;
  /** With the old value of each field in `unfound`. */
  rows: Row[];
  places: Place[];
  /** Fields whose old values are not in these rows. */
  unfound: string[];
  /** How many other rows stand before the first of them, and between them. */
  strangers: { before: number; between: number };
  /** All that were found, with those left out of `rows`. */
  count: number;
}

interface Reread extends Sighting {
  isChanged: boolean;
}

const MOMENTS_SEARCHED = 5;
const ROWS_SOUGHT = 8;
const ROWS_PROPOSING = 4;
const READERS_OF_A_ROW = 8;
const KEYS_TRIED = 2;

function isSame(reading: Reading, value: Json | undefined): boolean {
  return reading !== UNREADABLE && sameValue(reading, value);
}

/** The reader that gives most rows their old value. A value that stands in a row by chance is outvoted. */
function votedReader(field: string, sightings: Sighting[]): Reader | undefined {
  const filled = sightings.filter(({ row }) => !isBlank(row[field]));
  const places = filled.map(({ place }) => place);
  const proposals = filled
    .slice(0, ROWS_PROPOSING)
    .flatMap(({ place, row }) =>
      fittingReaders(field, [{ place, value: row[field] }], true).slice(0, READERS_OF_A_ROW),
    );
  const votes = unique(proposals, ({ reader }) => JSON.stringify(reader)).map(({ reader, cost }) => {
    const values = readAll(reader, places);
    const count = values.filter((value, at) => isSame(value, filled[at]!.row[field])).length;
    return { reader, cost, count, unread: values.filter((value) => value === UNREADABLE || isBlank(value)).length };
  });
  const [best] = votes.sort((a, b) => b.count - a.count || a.unread - b.unread || a.cost - b.cost);
  return best && best.count * 2 >= filled.length ? best.reader : undefined;
}

function strangersAround({ shape, page }: Layout, sightings: Sighting[]): Survivors['strangers'] {
  const idOf = ({ nodes, json }: Place): unknown => nodes?.[0] ?? json;
  const known = new Set(sightings.map(({ place }) => idOf(place)));
  const isKnown = placesIn(shape, [page]).map((place) => known.has(idOf(place)));
  const [first, last] = [isKnown.indexOf(true), isKnown.lastIndexOf(true)];
  return first < 0 ? { before: 0, between: 0 } : { before: first, between: last - first + 1 - known.size };
}

/** An old row as it is now. A text that is still in the row stands, even where the other rows' reader misses it. */
function readAgain({ place, row: old }: Sighting, readers: Map<string, Reader | undefined>): Reread | undefined {
  const row: Row = {};
  for (const [field, reader] of readers) {
    const value = old[field] ?? null;
    const [now] = reader ? readAll(reader, [place]) : [value];
    const isStillThere = (): boolean =>
      typeof value === 'string' && value.length > 2 && fittingReaders(field, [{ place, value }]).length > 0;
    if (isSame(now, value) || isStillThere()) row[field] = value;
    else if (now === UNREADABLE || now === undefined) return undefined;
    else row[field] = now;
  }
  return { place, row, isChanged: Object.keys(row).some((field) => !sameValue(row[field], old[field])) };
}

/** A changed value is only the voted reader's word, so rows with one are used only where the others are too few. */
function surest(rows: Reread[]): Reread[] {
  const unchanged = rows.filter(({ isChanged }) => !isChanged);
  const filledIn = (some: Reread[]): number =>
    unique(some.flatMap(({ row }) => Object.keys(row).filter((field) => !isBlank(row[field])))).length;
  return unchanged.length > 1 && filledIn(unchanged) === filledIn(rows) ? unchanged : rows;
}

function survivorsIn(layout: Layout, key: string, task: Task): Survivors | undefined {
  const keyReader = votedReader(key, layout.sightings);
  const sightings = layout.sightings.filter(
    ({ place, row }) => keyReader && isSame(readAll(keyReader, [place])[0], row[key]),
  );
  if (sightings.length === 0) return undefined;
  const readers = new Map(task.fields.map((field) => [field, votedReader(field, sightings)]));
  const unfound = task.fields.filter((field) => !readers.get(field));
  // One value that recurs, such as a customer's name, does not make a new row an old one.
  if (task.fields.length - unfound.length < Math.min(2, task.fields.length - 1)) return undefined;

  const read = surest(sightings.flatMap((sighting) => readAgain(sighting, readers) ?? []));
  if (read.length === 0) return undefined;
  const strangers = strangersAround(layout, sightings);
  return {
    page: layout.page,
    rows: read.map(({ row }) => row),
    places: read.map(({ place }) => place),
    unfound,
    strangers,
    count: sightings.length,
  };
}

function survivorsOn(page: Page, task: Task, returns: Returns, keys: string[]): Survivors | undefined {
  const isData = dataOf(page) !== undefined;
  const has = isData
    ? (value: Json): boolean => JSON.stringify(page.json).includes(JSON.stringify(asText(value)).slice(1, -1))
    : textTest(page);
  for (const key of keys.slice(0, KEYS_TRIED)) {
    const sample = task.sample.filter((row) => !isBlank(row[key]) && has(row[key]!)).slice(0, ROWS_SOUGHT);
    const layouts = sample.length > 0 ? locate(page, { ...task, sample }, returns) : [];
    // What a page shows is what the old results were held to.
    const layout = layouts.find(({ shape }) => isData || shape.op === 'select');
    const found = layout && survivorsIn(layout, key, task);
    if (found) return found;
  }
  return undefined;
}

/** Looks for the task's sample, any of whose rows may be gone or changed, where a capture ends. */
export function findSurvivors(
  { moments }: Capture,
  task: Task,
  returns: Returns,
  keys: string[],
): Survivors | undefined {
  let best = survivorsOn(pageOf(moments.at(-1)!), task, returns, keys);
  // A capture may go on from the list into one of its rows.
  for (const moment of moments.slice(-MOMENTS_SEARCHED, -1).reverse()) {
    if (returns === 'record' || best?.count !== 1 || task.sample.length === 1) break;
    const earlier = survivorsOn(pageOf(moment), task, returns, keys);
    if (earlier && earlier.count > 1 && earlier.unfound.length > best.unfound.length) best = earlier;
  }
  if (best?.unfound.length === 0) return best;
  // A page may hide a field, or draw only the rows in view.
  const inData = responsesOf(moments)
    .slice(-MOMENTS_SEARCHED)
    .reverse()
    .flatMap((each) => survivorsOn(each, task, returns, keys) ?? []);
  return (
    inData.find(({ unfound, count }) => !best || (unfound.length < best.unfound.length && count >= best.count)) ?? best
  );
}

import { isPositional, readerOf, type Field, type Place, type Reader } from '#recipes';
import { fittingReaders, readAll, UNREADABLE } from '../solve/proposals.js';
import { briefly, fitFields } from '../solve/fields.js';
import type { RowsStep } from '../solve/reading.js';
import { valueKey } from '../values/compare.js';
import { isBlank, sameText, unique } from '../values/text.js';
import type { Memories } from './memories.js';

/** A filter such as "not sold out", and how it read its value if the list is still of that kind. */
export interface Exclusion {
  value: string;
  old?: Field;
}

const NAME = 'state';
const ROWS_PROPOSING = 4;
/** Of the old rows, which all passed the filter, this share may have come to have the value since. */
const CHANGED_SHARE = 0.25;

function stillReads(reader: Reader, places: Place[]): boolean {
  return !isPositional(reader) && readAll(reader, places).some((value) => value !== UNREADABLE && !isBlank(value));
}

function oldRowsAmong(places: Place[], list: RowsStep, memories: Memories): Place[] {
  const key = memories.keys.find((field) => Object.hasOwn(list.fields, field));
  if (!key) return [];
  const known = new Set(memories.valuesOf(key).map(valueKey));
  const keys = readAll(readerOf(list.fields[key]!), places);
  return places.filter((_, at) => keys[at] !== UNREADABLE && known.has(valueKey(keys[at])));
}

function proposalsFor(value: string, places: Place[]): Reader[] {
  const found: Reader[][] = [];
  for (const place of places) {
    const whole = fittingReaders(NAME, [{ place, value }])
      .map(({ reader }) => reader)
      .filter(({ transforms = [] }) => transforms.every(({ op }) => op !== 'pattern'));
    if (whole.length > 0 && found.push(whole) === ROWS_PROPOSING) break;
  }
  // A reader that fits one row alone leans on that row's own text.
  const isGeneral = (reader: Reader): boolean =>
    readAll(reader, places).filter((read) => read !== undefined).length > 1;
  return unique(found.flat(), (reader) => JSON.stringify(reader)).filter(isGeneral);
}

/**
 * Where the rows now have the value that a filter leaves out. A reader that finds nothing would let every row through, so
 * the old one stays only while it finds something by name. Otherwise it is the one place that has the value in other
 * rows and hardly in the old ones.
 */
export function exclusionReader(
  { value, old }: Exclusion,
  list: RowsStep,
  places: Place[],
  memories: Memories,
): Field | undefined {
  if (old !== undefined && stillReads(readerOf(old), places)) return old;
  const leftOutBy = (reader: Reader): Place[] => {
    const values = readAll(reader, places);
    return places.filter((_, at) => typeof values[at] === 'string' && sameText(values[at], value));
  };
  const oldRows = oldRowsAmong(places, list, memories);
  if (oldRows.length === 0) return undefined;
  const [most, ...others] = proposalsFor(value, places)
    .map(leftOutBy)
    .filter((rows) => rows.filter((row) => oldRows.includes(row)).length <= oldRows.length * CHANGED_SHARE)
    .sort((a, b) => b.length - a.length);
  if (!most?.length || others.flat().some((row) => !most.includes(row))) return undefined;
  const sightings = most.map((place) => ({ place, row: { [NAME]: value } }));
  const reader = fitFields([NAME], sightings, places, false).readers[NAME];
  return reader && leftOutBy(reader).length === most.length ? briefly(reader) : undefined;
}

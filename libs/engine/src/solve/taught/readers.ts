import { compileField, readerOf, ToolError, type Place, type Reader } from '#recipes';
import { sameValue } from '../../values/compare.js';
import { isBlank } from '../../values/text.js';
import { distinctReaders } from '../fitting.js';
import { fitsAll, fittingReaders, readAll, UNREADABLE, type Known } from '../proposals.js';
import type { RowsStep } from '../reading.js';
import type { Hypothesis } from '../types.js';
import { withUnits } from '../units.js';
import type { TaughtSighting } from './sightings.js';

/** What corrections, and the version that they correct, say of a source's fields. */
export interface Teaching {
  sightings: TaughtSighting[];
  former?: RowsStep;
  /** All rows of the input that is being corrected. */
  places: Place[];
}

const ROWS_PROPOSING = 3;
const READERS_OF_A_ROW = 6;

export function taughtValues(field: string, { sightings }: Teaching): Known[] {
  return sightings
    .filter(({ row }) => Object.hasOwn(row, field))
    .map(({ place, row, wrong, isNew }) => ({
      place,
      value: row[field],
      taught: { isNew, wrong: sameValue(wrong?.[field], row[field]) ? undefined : wrong?.[field] },
    }));
}

export function formerReader(field: string, { former }: Teaching): Reader | undefined {
  return former && Object.hasOwn(former.fields, field) ? readerOf(former.fields[field]!) : undefined;
}

/** It gives all that is known, and the corrected call would not fail on it. */
export function mayStay(reader: Reader, known: Known[], { places }: Teaching): boolean {
  const values = readAll(reader, places);
  const gaps = values.filter((value) => value === undefined).length;
  const lacksRequired = gaps > 0 && (reader.required === 'every' || (reader.required && gaps === values.length));
  return fitsAll(reader, known) && !values.includes(UNREADABLE) && !lacksRequired;
}

/** Each way out of a reader's guards. */
function readingsOf({ rivals = [], single, ...reader }: Reader): Reader[] {
  return [reader, ...(single ? [{ ...reader, nth: -1, among: undefined }] : []), ...rivals];
}

function isAmbiguousAt(reader: Reader, place: Place): boolean {
  try {
    compileField(reader)(place);
    return false;
  } catch (error) {
    return error instanceof ToolError && error.code === 'ambiguous';
  }
}

/** The readings between which the corrected call could not choose, and the correction does not either. */
export function readingsLeftOpen(reader: Reader | undefined, known: Known[], { places }: Teaching): Reader[] {
  const doubtful = reader ? places.filter((place) => isAmbiguousAt(reader, place)) : [];
  if (doubtful.length === 0 || known.some(({ place }) => isAmbiguousAt(reader!, place))) return [];
  return readingsOf(reader!).filter((each) => fitsAll(each, known));
}

/**
 * A corrected row is built unlike the sample's, so no reader that one of them suggests need fit both. One may still
 * take the last of its matches, read a tooltip or not, or look in both rows' places.
 */
export function readersAcross(field: string, known: Known[], former: Reader | undefined): Hypothesis[] {
  const filled = known.filter(({ value }) => !isBlank(value)).slice(0, ROWS_PROPOSING);
  const [own = [], ...others] = filled.map((each) => fittingReaders(field, [each]).slice(0, READERS_OF_A_ROW));
  const old = (former ? readingsOf(former) : []).map((reader) => ({
    reader: { ...reader, required: undefined, among: undefined },
    cost: own[0]?.cost ?? 1,
  }));
  const butPlace = (reader: Reader): string => JSON.stringify({ ...reader, css: undefined, transforms: undefined });
  const united = own.flatMap((one) =>
    others
      .flat()
      .filter(({ reader }) => reader.css && one.reader.css && butPlace(reader) === butPlace(one.reader))
      .map(({ reader, cost }) => ({ reader: { ...reader, css: `${one.reader.css}, ${reader.css}` }, cost: cost + 2 })),
  );
  const varied = [...old, ...own, ...others.flat(), ...united].flatMap(({ reader, cost }): Hypothesis[] => {
    const isMarkup = reader.path === undefined && !reader.all && !reader.fields && !reader.linked && !reader.key;
    const last = isMarkup && reader.css ? [{ ...reader, nth: -1 }] : [];
    const tooltip = isMarkup && !reader.attribute ? [{ ...reader, tooltip: reader.tooltip ? undefined : true }] : [];
    return [{ reader, cost }, ...[...last, ...tooltip].map((each) => ({ reader: each, cost: cost + 1 }))];
  });
  const places = known.map(({ place }) => place);
  return distinctReaders(varied)
    .map(({ reader, cost }) => ({ reader: withUnits(reader, places), cost }))
    .filter(({ reader }) => fitsAll(reader, known));
}

import { readerOf, type Field, type ProposedReader, type Reader } from '#recipes';
import { isBlank } from '../../values/text.js';
import { tryReader, withTransforms } from '../fitting.js';
import { fitsAll, type Known } from '../proposals.js';
import type { Hypothesis } from '../types.js';
import { withUnits } from '../units.js';
import { conversions } from '../values/conversions.js';

/** The reader that is proposed for a field, if one is. */
export function proposedFor(field: string, proposal: ProposedReader | undefined): Reader | undefined {
  const { fields = {} } = proposal ?? {};
  return Object.hasOwn(fields, field) ? readerOf(fields[field]!) : undefined;
}

/** It reads JSON, and not markup. */
export function readsData({ rows, fields = {} }: ProposedReader): boolean {
  const isOfData = (field: Field): boolean => {
    const { path, embedded, key } = readerOf(field);
    return key === true || (path !== undefined && !embedded);
  };
  return rows === undefined ? Object.values(fields).some(isOfData) : rows.startsWith('$');
}

/** The reader as it is, or with each conversion of its whole value, wherever that gives the known values. */
export function completed(reader: Reader, known: Known[]): Hypothesis[] {
  const { place, value } = known.find((each) => !isBlank(each.value)) ?? known[0]!;
  const read = fitsAll(reader, known) ? undefined : tryReader(reader, place);
  const ways =
    read === undefined ? [{ transforms: [], cost: 0, isPartial: false }] : conversions(read, value ?? null, place.page);
  const places = known.map((each) => each.place);
  return ways
    .filter(({ isPartial }) => !isPartial)
    .map(({ transforms, cost }) => ({
      reader: withTransforms(reader, [...(reader.transforms ?? []), ...transforms]),
      cost,
    }))
    .filter((each) => fitsAll(each.reader, known))
    .map((each) => ({ ...each, reader: withUnits(each.reader, places) }));
}

import { unitOf, type Place, type Reader, type Transform } from '#recipes';
import { unique } from '../values/text.js';
import { tryReader } from './fitting.js';

/** What a number's reader drops must be what it dropped in the sample's `places`: "k", "MB" or "from" would change the value. */
export function withUnits(reader: Reader, places: Place[]): Reader {
  const at = reader.transforms?.findIndex(({ op }) => op === 'number') ?? -1;
  if (at < 0) return reader;
  // A number that is cut out of a sentence takes the letters that touch it along.
  const before = reader
    .transforms!.slice(0, at)
    .map((each) =>
      each.op === 'pattern' ? { ...each, pattern: each.pattern.replace(/\\d\)\?\)$/, '\\d)?\\pL*)') } : each,
    );
  const texts = places.flatMap((place) => tryReader({ ...reader, transforms: before }, place));
  const units = unique(texts.flatMap((text) => (typeof text === 'string' ? unitOf(text) : [])));
  // A zero or a one often stands bare.
  const guarded = { ...reader.transforms![at], units: unique([...units, '']) } as Transform;
  return units.length > 0
    ? { ...reader, transforms: [...before, guarded, ...reader.transforms!.slice(at + 1)] }
    : reader;
}

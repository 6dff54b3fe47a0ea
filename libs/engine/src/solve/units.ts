import { unitOf, type Place, type Reader, type Transform } from '#recipes';
import { unique } from '../values/text.js';
import { tryReader } from './fitting.js';

const MINUTES = String.raw`(?::\d\d){0,2}`;

/** What a number's reader drops must be what it dropped in the sample's `places`: "k", "MB" or "from" would change the value. */
export function withUnits(reader: Reader, places: Place[]): Reader {
  const at = reader.transforms?.findIndex(({ op }) => op === 'number') ?? -1;
  if (at < 0) return reader;
  const cutting = (rest: string): Transform[] =>
    reader
      .transforms!.slice(0, at)
      .map((each) =>
        each.op === 'pattern' ? { ...each, pattern: each.pattern.replace(/\\d\)\?\)$/, `\\d)?${rest})`) } : each,
      );
  const textsOf = (transforms: Transform[]): unknown[] =>
    places.flatMap((place) => tryReader({ ...reader, transforms }, place) ?? []);
  // A 4 for "4:00" is all of that value, so the minutes of other rows are no text beside it.
  const timed = textsOf(cutting(MINUTES));
  const sixtieths = timed.length > 0 && timed.every((text) => /^[^:]+(:00)+$/.test(String(text)));
  // A number that is cut out of a sentence takes the letters that touch it along.
  const before = cutting(`${sixtieths ? MINUTES : ''}\\pL*`);
  const texts = textsOf(before);
  const units = unique(texts.flatMap((text) => (typeof text === 'string' ? unitOf(text) : [])));
  // A zero or a one often stands bare.
  const guarded = {
    ...reader.transforms![at],
    units: unique([...units, '']),
    ...(sixtieths && { sixtieths }),
  } as Transform;
  return units.length > 0
    ? { ...reader, transforms: [...before, guarded, ...reader.transforms!.slice(at + 1)] }
    : reader;
}

import { isObject, type Json, type JsonObject, type Place, type Reader } from '#recipes';
import { fitsSample, valueKey } from '../values/compare.js';
import { cheapest, isBlank, spread, unique } from '../values/text.js';
import { distinctReaders, tryReader } from './fitting.js';
import type { Hypothesis } from './types.js';
import { withUnits } from './units.js';

export type ProposeReaders = (place: Place, field: string, value: Json) => Hypothesis[];

const READERS_TRIED = 60;
const ENTRIES_STUDIED = 50;

/** The `fields` that make the sample's objects of a list's first entries, and do best on the others. */
export function entryFields(entries: Place[], sample: Json[], propose: ProposeReaders): Hypothesis | undefined {
  const objects: JsonObject[] = sample.filter(isObject);
  if (objects.length < sample.length || entries.length < objects.length) return undefined;
  const studied = spread(entries, ENTRIES_STUDIED);
  const fields: [string, Reader][] = [];
  let total = 0;
  for (const name of unique(objects.flatMap((object) => Object.keys(object)))) {
    const at = objects.findIndex((object) => !isBlank(object[name]));
    if (at < 0) return undefined;
    const fitting = distinctReaders(propose(entries[at]!, name, objects[at]![name]!))
      .slice(0, READERS_TRIED)
      .filter(({ reader }) =>
        objects.every((object, index) => fitsSample(tryReader(reader, entries[index]!), object[name])),
      )
      .map(({ reader, cost }) => ({ reader: withUnits(reader, entries.slice(0, objects.length)), cost }));
    const [best] = cheapest(fitting.map(({ reader, cost }) => ({ reader, cost: cost + weakness(reader, studied) })));
    if (!best) return undefined;
    fields.push([name, best.reader]);
    total += best.cost;
  }
  return { reader: { fields: Object.fromEntries(fields) }, cost: total / Math.max(1, fields.length) };
}

/** A reader that finds nothing in other entries, or the same in all, has more likely met the sample by chance. */
function weakness(reader: Reader, entries: Place[]): number {
  const values = entries.map((entry) => tryReader(reader, entry));
  const missing = values.filter((value) => value === undefined).length / values.length;
  return 4 * Math.sqrt(missing) + (unique(values, valueKey).length === 1 ? 1 : 0);
}

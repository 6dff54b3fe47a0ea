import type { Json, Place, Reader } from '#recipes';
import type { Hypothesis } from '../types.js';
import { conversions } from '../values/conversions.js';
import { affinity, cheapest } from '../../values/text.js';
import { lastName, nodesOf, pathOf, type Keys } from '../../page/json-leaves.js';

const LONGEST_TEXT_TO_CUT = 300;

/** An index, or a key that is itself data (a version, an id), rarely holds for another row. */
function pathCost(keys: Keys, field: string): number {
  const chance = keys.filter((key) => typeof key === 'number' || /\d{2}|\d\.\d|[\s/]/.test(key)).length;
  return 1 + keys.length * 0.2 + chance * 2 - affinity(field, lastName(keys)) - affinity(field, keys.join(' ')) / 2;
}

/** An integer that is too long for a number is parsed as text, but the next row's may be short enough. */
function mayBeNumber(given: Json): boolean {
  return typeof given === 'string' && /^-?\d{16,}$/.test(given);
}

export function jsonReaders({ page, json, key }: Place, field: string, value: Json): Hypothesis[] {
  const ways = (given: Json, reader: Reader, cost: number): Hypothesis[] =>
    cheapest(conversions(given, value, page), 4)
      .filter(({ isPartial }) => !isPartial || (given as string).length <= LONGEST_TEXT_TO_CUT)
      .map((way) =>
        way.transforms.length === 0 && mayBeNumber(given) ? { ...way, transforms: [{ op: 'text' as const }] } : way,
      )
      .map(({ transforms, cost: converting, isPartial }) => ({
        reader: { ...reader, ...(transforms.length > 0 && { transforms }) },
        cost: cost + converting + (isPartial ? 2 : 0),
      }));
  const inside = nodesOf(json ?? null).flatMap((node) =>
    ways(node.value, { path: pathOf(node.keys) }, pathCost(node.keys, field)),
  );
  return key === undefined ? inside : [...ways(key, { key: true }, 1), ...inside];
}

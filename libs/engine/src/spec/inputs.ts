import type { JsonObject } from '#recipes';

const UNMATCHED_TEXT = 'zqxjvwk';
const UNMATCHED_NUMBER = 987654321;

/** The example, with nonsense in place of one value at a time. */
export function unmatchedInputs(example: JsonObject): JsonObject[] {
  return Object.entries(example).flatMap(([name, value]): JsonObject[] => {
    if (typeof value === 'number') return [{ ...example, [name]: UNMATCHED_NUMBER }];
    return typeof value === 'string' ? [{ ...example, [name]: UNMATCHED_TEXT }] : [];
  });
}

/** The input in which a probe differs from the example. */
export function variedInput(probe: JsonObject, example: JsonObject): string | undefined {
  return Object.keys(example).find((name) => probe[name] !== example[name]);
}

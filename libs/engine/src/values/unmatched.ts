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

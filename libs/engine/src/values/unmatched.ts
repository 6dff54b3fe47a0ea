import type { JsonObject } from '#recipes';

const UNMATCHED_TEXT = 'zqxjvwk';
const UNMATCHED_NUMBER = 987654321;

/** The input with one text at a time in the same form, but with other digits. A site may answer nonsense in another way. */
export function lookalikesOf(input: JsonObject): JsonObject[] {
  return Object.entries(input).flatMap(([name, value]): JsonObject[] => {
    if (typeof value !== 'string' || !/\d/.test(value)) return [];
    return [{ ...input, [name]: value.replace(/\d/g, /[0-8]/.test(value) ? '9' : '8') }];
  });
}

/** The example, with nonsense in place of one value at a time. */
export function unmatchedInputs(example: JsonObject): JsonObject[] {
  return Object.entries(example).flatMap(([name, value]): JsonObject[] => {
    if (typeof value === 'number') return [{ ...example, [name]: UNMATCHED_NUMBER }];
    return typeof value === 'string' ? [{ ...example, [name]: UNMATCHED_TEXT }] : [];
  });
}

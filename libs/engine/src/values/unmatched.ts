import type { Json, JsonObject } from '#recipes';
import { isIsoDay } from './days.js';

const UNMATCHED_TEXT = 'zqxjvwk';
const UNMATCHED_NUMBER = 987654321;
const UNMATCHED_DAY = '2067-12-28';

function unlike(value: Json): Json | undefined {
  if (Array.isArray(value)) return [unlike(value[0] ?? '') ?? UNMATCHED_TEXT];
  if (typeof value === 'number') return UNMATCHED_NUMBER;
  if (isIsoDay(value)) return UNMATCHED_DAY;
  return typeof value === 'string' ? UNMATCHED_TEXT : undefined;
}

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
    const other = unlike(value);
    return other === undefined ? [] : [{ ...example, [name]: other }];
  });
}

/** Every row is below a huge maximum or before a far day, so rows for such a value prove nothing. */
export function mayBeBound(value: Json | undefined): boolean {
  return typeof value === 'number' || isIsoDay(value);
}

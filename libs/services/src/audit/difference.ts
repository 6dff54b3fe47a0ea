import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '#recipes';

/**
 * For an audit entry: those fields of `after` that have another value than before, as they were and as they are.
 * Null stands for a value that is not set. `before` may hold secrets; `after` must not.
 */
export function difference(before: object, after: object): { before: JsonObject; after: JsonObject } {
  const valueIn = (state: object, field: string): Json => (state as Partial<JsonObject>)[field] ?? null;
  const fields = Object.keys(after).filter(
    (field) => !isDeepStrictEqual(valueIn(before, field), valueIn(after, field)),
  );
  const pick = (state: object): JsonObject => Object.fromEntries(fields.map((field) => [field, valueIn(state, field)]));
  return { before: pick(before), after: pick(after) };
}

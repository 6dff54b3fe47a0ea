import type { JsonObject } from '#recipes';

/** The input in which a probe differs from the example. */
export function variedInput(probe: JsonObject, example: JsonObject): string | undefined {
  return Object.keys(example).find((name) => probe[name] !== example[name]);
}

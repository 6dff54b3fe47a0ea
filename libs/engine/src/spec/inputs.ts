import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, type ToolDefinition } from '#recipes';
import { unique } from '../values/text.js';
import type { Task } from './task.js';

/** The input in which a probe differs from the example. */
export function variedInput(probe: JsonObject, example: JsonObject): string | undefined {
  return Object.keys(example).find((name) => !isDeepStrictEqual(probe[name], example[name]));
}

export function leavingOut(input: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(input).filter(([name]) => !names.includes(name)));
}

/** The example without each optional input, with each alone, and last without all of them. */
export function omissionsOf({ inputs, optional = [] }: Task): JsonObject[] {
  const allBut = optional.map((kept) => optional.filter((name) => name !== kept));
  const sets = [...optional.map((name) => [name]), ...allBut, optional].filter(({ length }) => length > 0);
  return unique(sets, String).map((names) => leavingOut(inputs, names));
}

/** The inputs that a call may leave out. */
export function optionalOf({ inputSchema: { properties, required } }: Pick<ToolDefinition, 'inputSchema'>): string[] {
  const names = isObject(properties) ? Object.keys(properties) : [];
  return names.filter((name) => !(Array.isArray(required) && required.includes(name)));
}

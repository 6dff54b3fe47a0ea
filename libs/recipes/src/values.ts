import type { Json, JsonObject } from './types.js';

const UNCOLLAPSED = /^ | $| {2}|[^\S ]/;

export function isContainer(value: unknown): value is Json[] | JsonObject {
  return typeof value === 'object' && value !== null;
}

export function isObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

/** A member that is not inherited, so that `constructor` is a name like any other. */
export function own<T>(object: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

/** The list with one more item. An empty one is replaced, since it would grow by room for seventeen. */
export function withAdded<T>(list: T[], item: T): T[] {
  if (list.length === 0) return [item];
  list.push(item);
  return list;
}

export function collapse(text: string): string {
  return UNCOLLAPSED.test(text) ? text.replace(/\s{2,}|[^\S ]/g, ' ').trim() : text;
}

/** A number, or a string that is nothing but one. */
export function numberIn(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

/** A value as an error message shows it: quoted and short. */
export function show(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

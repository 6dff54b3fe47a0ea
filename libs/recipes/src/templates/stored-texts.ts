import type { Json } from '../types.js';
import { isContainer } from '../values.js';

const MAX_DEPTH = 8;

const opened = new WeakMap<object, ReadonlyMap<string, string>>();

/**
 * A session's values, and the texts inside those that are JSON: `auth.access_token` for a member of the value `auth`,
 * and `auth.value` if that is a JSON text by itself. Stores put JSON into JSON, which is opened too.
 */
export function storedTexts(values: Record<string, string>): ReadonlyMap<string, string> {
  const known = opened.get(values);
  if (known) return known;
  const texts = new Map(Object.entries(values));
  const open = (name: string, value: Json | undefined, depth: number): void => {
    if (depth > MAX_DEPTH) return;
    if (typeof value === 'string') {
      if (!texts.has(name)) texts.set(name, value);
      const inner = jsonIn(value);
      open(typeof inner === 'string' ? `${name}.value` : name, inner, depth + 1);
    } else if (isContainer(value)) {
      for (const [key, member] of Object.entries(value)) open(`${name}.${key}`, member, depth + 1);
    }
  };
  for (const [name, value] of Object.entries(values)) open(name, value, 0);
  opened.set(values, texts);
  return texts;
}

function jsonIn(text: string): Json | undefined {
  try {
    return /^[[{"]/.test(text) ? (JSON.parse(text) as Json) : undefined;
  } catch {
    return undefined;
  }
}

import type { Json } from './types/index.js';

/** An example input as a person types it: `true` and `false` are booleans, `["a", "b"]` is a list, and all else is text. */
export function parseExample(text: string): Json {
  if (!/^(true|false|\[.+\])$/s.test(text)) return text;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}

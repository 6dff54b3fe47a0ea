import type { JsonObject } from '#recipes';
import type { Variable } from '../request/placing.js';

/** The dates and lists of the input that a text has in the site's own form. */
export function spelledIn(_text: string, _input: JsonObject): Variable[] {
  return [];
}

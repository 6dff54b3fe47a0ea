import { ToolError } from '../errors.js';
import type { Json } from '../types.js';
import { show } from '../values.js';
import type { Place } from './page.js';

type Read = (place: Place) => Json | undefined;

export function twoReadings(one: Json, other: Json): ToolError {
  return new ToolError('ambiguous', `it can be read as ${show(one)} or as ${show(other)}`);
}

/** A rival that cannot be read any more has nothing to say. */
function opinionOf(rival: Read, place: Place): Json {
  try {
    return rival(place) ?? null;
  } catch (error) {
    if (error instanceof ToolError && ['recipe_failed', 'ambiguous'].includes(error.code)) return null;
    throw error;
  }
}

/** A value stands if no rival has another, or if more places have it than have others. */
export function heldToRivals(read: Read, rivals: Read[]): Read {
  return (place) => {
    const value = read(place);
    if (value === undefined || value === null) return value;
    const opinions = rivals.map((rival) => opinionOf(rival, place)).filter((opinion) => opinion !== null);
    const others = opinions.filter((opinion) => JSON.stringify(opinion) !== JSON.stringify(value));
    if (others.length * 2 > opinions.length) throw twoReadings(value, others[0]!);
    return value;
  };
}

import { ToolError } from '../errors.js';
import type { Json, JsonObject, Reading, Row } from '../types.js';
import { show } from '../values.js';
import type { Place } from './page.js';

type Read = (place: Place) => Json | undefined;

/** On its way up it learns where the two values stand. */
export class TwoReadings extends ToolError {
  /** Unset if the value is no part of the result. */
  field?: string;
  /** The other values of its row. */
  row: Row = {};

  constructor(readonly values: [Json, Json]) {
    super('ambiguous', `it can be read as ${show(values[0])} or as ${show(values[1])}`);
  }

  /** The one that an error goes back to. */
  static behind(error: unknown): TwoReadings | undefined {
    if (error instanceof TwoReadings) return error;
    return error instanceof ToolError && error.code === 'ambiguous' ? TwoReadings.behind(error.cause) : undefined;
  }

  /** Each value, with the correction of this call that would choose it. */
  readingsFor(input: JsonObject): Reading[] | undefined {
    const { field, row, values } = this;
    if (field === undefined) return undefined;
    const rows = values.map((value) => ({ ...row, [field]: value }));
    return values.map((value, at) => ({
      field,
      value,
      correction: { input, rows: [rows[at]!], notRows: [rows[1 - at]!] },
    }));
  }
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
    let lead = 0;
    let other: Json = null;
    for (const rival of rivals) {
      const opinion = opinionOf(rival, place);
      if (opinion === null) continue;
      const agrees = opinion === value || JSON.stringify(opinion) === JSON.stringify(value);
      lead += agrees ? 1 : -1;
      if (!agrees) other ??= opinion;
    }
    if (lead < 0) throw new TwoReadings([value, other]);
    return value;
  };
}

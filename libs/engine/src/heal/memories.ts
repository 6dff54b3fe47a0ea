import { isObject, type Json, type JsonObject, type Row } from '#recipes';
import { valueKey } from '../values/compare.js';
import { asText, isBlank, unique } from '../values/text.js';
import { examplesOf, fieldsOf, inputsOf } from './schemas.js';
import type { GoodResult, HealRequest } from './types.js';

const TELLING_LENGTH = 12;

export function inputKey(input: JsonObject): string {
  return JSON.stringify(Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** What is known of the tool's results: for each input the newest, and no rows for an input that is only an example. */
export class Memories {
  readonly fields: string[];
  /** The best to heal by comes first. */
  readonly all: GoodResult[];
  readonly rows: Row[];
  /** The fields that best tell one row from another. */
  readonly keys: string[];

  constructor({ tool, built, results, failure }: HealRequest) {
    const sample = built?.sample ? [{ input: built.inputs ?? {}, rows: [built.sample].flat() }] : [];
    const bare = [...examplesOf(tool), ...(failure ? [failure.input] : [])].map((input) => ({ input, rows: [] }));
    const filled = [...results, ...sample].filter(({ rows }) => rows.length > 0);
    const known = unique<GoodResult>([...filled, ...bare], ({ input }) => inputKey(input));
    this.rows = known.flatMap(({ rows }) => rows);
    this.fields = fieldsOf(tool, this.rows);

    // A recipe that is compiled without one of the inputs would ignore it.
    const isWhole = ({ input }: GoodResult): boolean =>
      inputsOf(tool).every((name) => !isBlank(input[name]) && !isObject(input[name]));
    const worth = ({ rows }: GoodResult): number =>
      10 * this.fields.filter((field) => rows.some((row) => !isBlank(row[field]))).length + Math.min(rows.length, 4);
    this.all = known.filter(isWhole).sort((a, b) => worth(b) - worth(a));
    this.keys = this.fields.toSorted((a, b) => this.keyWorth(b) - this.keyWorth(a));
  }

  of(input: JsonObject): GoodResult | undefined {
    return this.all.find((each) => inputKey(each.input) === inputKey(input));
  }

  valuesOf(field: string): Json[] {
    return this.rows.flatMap(({ [field]: value }) => (isBlank(value) ? [] : [value!]));
  }

  /** Texts that differ from row to row. A number is likelier to change, and to stand elsewhere by chance. */
  private keyWorth(field: string): number {
    const values = this.valuesOf(field);
    const rows = unique(this.rows, (row) => JSON.stringify(row));
    if (values.length === 0) return 0;
    const variety = unique(values.map(valueKey)).length / rows.length;
    const length = Math.min(TELLING_LENGTH, Math.min(...values.map((value) => asText(value).length)));
    const kind = typeof values[0] === 'string' ? 1 : values.every(Number.isInteger) ? 0.85 : 0.5;
    return variety * kind * (1 + length / (4 * TELLING_LENGTH));
  }
}

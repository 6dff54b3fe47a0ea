import { isDeepStrictEqual } from 'node:util';
import type { InputChecks, JsonObject, Recipe, Row } from '#recipes';
import type { RunResult } from '../types.js';
import { digestsIn, rowDigest } from './values.js';

export type Contrast = NonNullable<InputChecks['contrast']>;
/** An example's first rows, without those fields that cost a request for each row. Undefined if the site refuses it. */
export type ListOf = (input: JsonObject, limit: number) => Promise<RunResult | undefined>;

const ROWS_COMPARED = { first: 10, most: 300 };
/** A list that is not narrowed has at least the rows of all the cases, less those that have gone since. */
const NEARLY_ALL = 0.75;

/** A site overlooks a parameter that it does not know. It cannot overlook a path, nor its own controls. */
export function mayBeIgnored(name: string, { steps }: Recipe): boolean {
  const variables = steps.flatMap((step) => (step.op === 'lookup' && step.input === name ? `vars.${step.as}` : []));
  const parameters = steps.flatMap((step) => {
    if (step.op === 'goto') return [step.query, step.url.split(/[?#]/).slice(1)];
    if (step.op !== 'http') return [];
    return [step.query, step.url.split('?').slice(1), step.json, step.form, step.multipart, step.headers];
  });
  const used = JSON.stringify(parameters).match(/(?<=\{\{\s*)[^\s{}|]+/g) ?? [];
  return used.some((placeholder) => placeholder === `input.${name}` || variables.includes(placeholder));
}

/** The test tells whether rows could be those of a site that ignores the input: many, or some that another value had. */
export function compileMayBeUnfiltered(
  name: string,
  { cases, size }: Contrast,
): (input: JsonObject, found: RunResult) => boolean {
  const others = Object.entries(cases[0]!.input).filter(([key]) => key !== name);
  const known = digestsIn(cases.map(({ rows }) => rows).join(' '));
  const digestsByCase = cases.map(({ rows }) => digestsIn(rows));
  return (input, { rows, hasMore }) => {
    const isKnownGround =
      Object.keys(input).length === others.length + 1 &&
      others.every(([key, value]) => isDeepStrictEqual(input[key], value));
    if (!isKnownGround || hasMore || rows.length >= size * NEARLY_ALL) return true;
    const own = digestsByCase[cases.findIndex((each) => isDeepStrictEqual(each.input[name], input[name]))];
    return rows.map(rowDigest).some((row) => known.has(row) && !own?.has(row));
  };
}

/** `other` may have been cut short, and either may be in any order. */
export function isSameList(
  found: Pick<RunResult, 'rows' | 'hasMore'>,
  other: Pick<RunResult, 'rows' | 'hasMore'> | undefined,
): boolean {
  if (!other?.rows[0] || (!other.hasMore && other.rows.length !== found.rows.length)) return false;
  const fields = Object.keys(other.rows[0]);
  const keyOf = (row: Row): string => JSON.stringify(fields.map((field) => row[field]));
  const keys = new Set(found.rows.map(keyOf));
  return other.rows.every((row) => keys.has(keyOf(row)));
}

/** One request clears the doubt, if another value gives other rows. Two values may also truly have the same. */
export async function isIgnored(
  name: string,
  { cases }: Contrast,
  input: JsonObject,
  found: RunResult,
  listOf: ListOf,
): Promise<boolean> {
  const other = cases.find((each) => !isDeepStrictEqual(each.input[name], input[name]))!.input[name]!;
  const limit = Math.min(found.rows.length, ROWS_COMPARED.first);
  if (!isSameList(found, await listOf({ ...input, [name]: other }, limit))) return false;
  const first = await listOf(cases[0]!.input, ROWS_COMPARED.most);
  const second = await listOf(cases[1]!.input, ROWS_COMPARED.most);
  return first !== undefined && first.hasMore === second?.hasMore && isSameList(first, second);
}

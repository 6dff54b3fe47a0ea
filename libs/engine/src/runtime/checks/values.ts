import type { Json, Row } from '#recipes';

const WORDS_OF_A_VALUE = 6;
const LONGEST_TEXT = 200;
const HASH_START = 0x811c9dc5;

function hashOn(start: number, text: string): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** Short enough that a tool's file does not give its data away, and that many fit in it. */
export function digest(text: string): string {
  return (hashOn(HASH_START, text) >>> 7).toString(36);
}

/** The digest of the row's values as JSON, sorted and joined. For so few, `sort` costs more to set up than to run. */
export function rowDigest(row: Row): string {
  const texts: string[] = [];
  for (const value of Object.values(row)) {
    const text = JSON.stringify(value).slice(0, LONGEST_TEXT);
    let at = texts.length;
    for (; at > 0 && texts[at - 1]! > text; at--) texts[at] = texts[at - 1]!;
    texts[at] = text;
  }
  const hash = texts.reduce((soFar, text, at) => hashOn(at > 0 ? hashOn(soFar, ',') : soFar, text), HASH_START);
  return (hash >>> 7).toString(36);
}

export function digestsIn(joined: string | undefined): Set<string> {
  return new Set(joined ? joined.split(' ') : []);
}

export function filledValues(rows: Row[], field: string): Json[] {
  const values: Json[] = [];
  for (const { [field]: value = null } of rows) if (value !== null && value !== '') values.push(value);
  return values;
}

export function wordDigests(value: Json): string[] {
  if (typeof value !== 'string') return [digest(JSON.stringify(value))];
  const words = value.slice(0, LONGEST_TEXT).toLowerCase().split(/\s+/);
  return words.slice(0, WORDS_OF_A_VALUE).map(digest);
}

/** A number of rows that sites like for a page. */
export function isUsualPageSize(rows: number): boolean {
  return rows % 5 === 0 || rows % 4 === 0 || rows === 6;
}

export function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
}

/** Without signs and zeros, which say nothing of a unit. */
export function magnitudes(values: Json[]): number[] {
  return values.filter((value): value is number => typeof value === 'number' && value !== 0).map(Math.abs);
}

import { collapse, type Json, type Row } from '#recipes';

const LONGEST_SHAPE = 12;
const WORDS_OF_A_VALUE = 6;
const LONGEST_TEXT = 200;

/** Short enough that a tool's file does not give its data away, and that many fit in it. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 7).toString(36);
}

export function rowDigest(row: Row): string {
  const values = Object.values(row).map((value) => JSON.stringify(value).slice(0, LONGEST_TEXT));
  return digest(values.sort().join());
}

export function digestsIn(joined: string | undefined): Set<string> {
  return new Set(joined ? joined.split(' ') : []);
}

export function filledValues(rows: Row[], field: string): Json[] {
  return rows.map((row) => row[field] ?? null).filter((value) => value !== null && value !== '');
}

/** `FF-5200` is `a-9`, `2031-05-25` is `Y-9-9`, and words, with or without a number, are `a`. */
export function shapeOf(text: string): string {
  if (!/\d/.test(text)) return 'a';
  const short = collapse(text.slice(0, LONGEST_TEXT));
  const numbers = short.match(/\d+/g) ?? [];
  if (numbers.length === 0) return 'a';
  const isDate = numbers.length > 1 && numbers.some((number) => /^(19|20)\d\d$/.test(number));
  const shape = short
    .replace(/\p{L}+(?:[ '’]\p{L}+)*/gu, 'a')
    .replace(/\d+/g, (number) => (isDate && number.length === 4 ? 'Y' : '9'));
  return shape.length > LONGEST_SHAPE && !isDate ? 'a' : shape;
}

export function wordDigests(value: Json): string[] {
  if (typeof value !== 'string') return [digest(JSON.stringify(value))];
  const words = value.slice(0, LONGEST_TEXT).toLowerCase().split(/\s+/);
  return words.slice(0, WORDS_OF_A_VALUE).map(digest);
}

export function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
}

/** Without signs and zeros, which say nothing of a unit. */
export function magnitudes(values: Json[]): number[] {
  return values.filter((value): value is number => typeof value === 'number' && value !== 0).map(Math.abs);
}

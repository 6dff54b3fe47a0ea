import type { Box, Json } from '#client';

/** A box that shows a value, by its number. 3 is the value alone, and 1 a text that has more or less. */
export interface Showing {
  box: number;
  likeness: number;
}

interface Spelling {
  words: string;
  numbers: number[];
  days: (string | undefined)[];
  link?: string;
}

/** A shorter text begins many a value by chance. */
const TELLING_LENGTH = 8;

function wordsOf(text: string): string {
  return ` ${(
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [text.trim()]
  ).join(' ')} `;
}

/** Each number under both decimal signs. */
function numbersIn(text: string): number[] {
  return (text.match(/\d+(?:[.,'’\s]\d+)*/g) ?? []).flatMap((digits) => [
    Number(digits.replace(/[^\d.]/g, '')),
    Number(digits.replace(/[^\d,]/g, '').replace(',', '.')),
  ]);
}

function isoDay(text: string): string | undefined {
  const date = new Date(`${text} UTC`);
  return isNaN(date.getTime()) ? undefined : date.toISOString().slice(0, 10);
}

/** A date in ISO 8601, read with the month first and with the day first. Only figures alone can differ in that. */
export function daysIn(text: string): (string | undefined)[] {
  const [, one, other, year] = /\b(\d\d?)[./-](\d\d?)[./-](\d{4})\b/.exec(text) ?? [];
  if (year) return [isoDay(`${year}/${one}/${other}`), isoDay(`${year}/${other}/${one}`)];
  const day = /\b\d{4}\b/.test(text) && /^(\d\d? )?\p{L}{3,9}\b/u.test(text) ? isoDay(text) : undefined;
  return [day, day];
}

function likenessOf(value: string | number, words: string, box: Spelling): number {
  if (typeof value === 'number')
    return box.numbers.includes(Math.abs(value))
      ? box.numbers.length > 2
        ? 1
        : /\p{L}{4}/u.test(box.words)
          ? 2
          : 3
      : 0;
  if (box.words === words) return 3;
  if (box.link && value.includes('/') && box.link.endsWith(value)) return 2;
  if (box.days.includes(value.slice(0, 10))) return 2;
  return Number(box.words.includes(words) || (box.words.length > TELLING_LENGTH && words.startsWith(box.words)));
}

/** Of a list or an object, its first entry stands for it. A page shows no `true` or `null`. */
export function soughtIn(value: Json | undefined): string | number | undefined {
  if (typeof value === 'object' && value !== null) return soughtIn(Object.values(value)[0]);
  return typeof value === 'number' || (typeof value === 'string' && value.trim() !== '') ? value : undefined;
}

type Search = (value: string | number) => Showing[];

const searches = new WeakMap<Box[], Search>();

/** Finds values as a person would, by what they say. Each is sought once in a picture. */
export function searchIn(boxes: Box[]): Search {
  if (searches.has(boxes)) return searches.get(boxes)!;
  const spellings = boxes.map(({ text, link }) => ({
    words: wordsOf(text),
    numbers: numbersIn(text),
    days: daysIn(text),
    link,
  }));
  const found = new Map<string | number, Showing[]>();
  const search: Search = (value) => {
    if (!found.has(value)) {
      const words = wordsOf(String(value));
      const all = spellings.map((each, box) => ({ box, likeness: likenessOf(value, words, each) }));
      found.set(
        value,
        all.filter(({ likeness }) => likeness > 0),
      );
    }
    return found.get(value)!;
  };
  searches.set(boxes, search);
  return search;
}

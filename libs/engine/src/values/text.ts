import { collapse, type Json } from '#recipes';
import { entriesOf, type WordList } from '../lexicon/entries.js';

export function isBlank(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

export function asText(value: Json | undefined): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

/** The texts, numbers and booleans that a value is made of, in order: itself, unless it is a list or an object. */
export function scalarsOf(value: Json | undefined): Json[] {
  if (isBlank(value)) return [];
  return typeof value === 'object' ? Object.values(value!).flatMap(scalarsOf) : [value!];
}

export function sameText(a: string, b: string): boolean {
  return collapse(a).toLowerCase() === collapse(b).toLowerCase();
}

export function escapeRegExp(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Lower-case words of a sentence or a name (`weightKg`, `weight_kg`), without a plural's s. */
export function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) => (word.length > 3 ? word.replace(/s$/, '') : word));
}

/** A list of the lexicon, spelled as `wordsOf` spells a text. */
export function wordsIn(list: WordList): string[] {
  return entriesOf(list).flatMap(wordsOf);
}

/** The share of a field name's words that a key, class or header has too. */
export function affinity(field: string, name: string): number {
  const wanted = wordsOf(field);
  const given = new Set(wordsOf(name));
  return wanted.length === 0 ? 0 : wanted.filter((word) => given.has(word)).length / wanted.length;
}

export function unique<T>(items: Iterable<T>, keyOf: (item: T) => unknown = (item) => item): T[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** Cheapest first; equals keep their order. */
export function cheapest<T extends { cost: number }>(options: T[], count = Infinity): T[] {
  return options.toSorted((a, b) => a.cost - b.cost).slice(0, count);
}

/** Up to `count` items from all over the list, the first and last among them. */
export function spread<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: count },
    (_, at) => items[Math.round((at * (items.length - 1)) / Math.max(1, count - 1))]!,
  );
}

/** What many pages show in an empty cell. */
export function isDash(value: unknown): value is string {
  return typeof value === 'string' && /^(-{1,3}|[–—])$/.test(value);
}

export function isCutShort(value: unknown): boolean {
  return typeof value === 'string' && /.{15}(…|\.\.\.)\]?$/.test(value);
}

export function groupedBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[][] {
  return [...groupBy(items, keyOf).values()];
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

import { collapse, type Json, type Row } from '#recipes';
import { isBlank } from './text.js';

/** Equal for values that a reader would call the same: runs of white space and kinds of emptiness do not count. */
export function valueKey(value: Json | undefined): string {
  if (isBlank(value)) return 'null';
  return JSON.stringify(typeof value === 'string' ? collapse(value).normalize() : value);
}

export function sameValue(a: Json | undefined, b: Json | undefined): boolean {
  return valueKey(a) === valueKey(b);
}

function rowKey(row: Row, fields: string[]): string {
  return fields.map((field) => valueKey(row[field])).join('\n');
}

/** What `items` has more of than `others`, order aside. */
export function surplus<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}

export function rowsNotIn(rows: Row[], others: Row[], fields: string[]): Row[] {
  return surplus(rows, others, (row) => rowKey(row, fields));
}

export function sameRows(a: Row[], b: Row[], fields: string[]): boolean {
  return a.length === b.length && rowsNotIn(a, b, fields).length === 0;
}

import { collapse, isObject, type Json, type Row } from '#recipes';
import { isBlank } from './text.js';

/** Equal for values that a reader would call the same: runs of white space and kinds of emptiness do not count. */
export function valueKey(value: Json | undefined): string {
  if (isBlank(value)) return 'null';
  if (Array.isArray(value)) return `[${value.map(valueKey).join()}]`;
  if (isObject(value)) {
    const filled = Object.keys(value).filter((name) => !isBlank(value[name]));
    return `{${filled
      .sort()
      .map((name) => `${JSON.stringify(name)}:${valueKey(value[name])}`)
      .join()}}`;
  }
  return JSON.stringify(typeof value === 'string' ? collapse(value).normalize() : value);
}

export function sameValue(a: Json | undefined, b: Json | undefined): boolean {
  return valueKey(a) === valueKey(b);
}

/** The same value, but that the sample may give only the first entries of a list, at any depth. */
export function fitsSample(read: Json | undefined, sample: Json | undefined): boolean {
  if (Array.isArray(read) && Array.isArray(sample) && sample.length > 0) {
    return read.length >= sample.length && sample.every((entry, at) => fitsSample(read[at], entry));
  }
  if (isObject(read) && isObject(sample)) {
    return Object.keys({ ...read, ...sample }).every((name) => fitsSample(read[name], sample[name]));
  }
  return sameValue(read, sample);
}

/** The rows of a sample that no row of a result stands for. Each of those stands for one at most. */
export function sampleRowsNotIn(sample: Row[], rows: Row[], fields: string[]): Row[] {
  const free = new Set(rows);
  return sample.filter((wanted) => {
    for (const row of free) {
      if (fields.every((field) => fitsSample(row[field], wanted[field]))) return !free.delete(row);
    }
    return true;
  });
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

export function areInOrder(a: Row[], b: Row[], fields: string[]): boolean {
  return a.length === b.length && a.every((row, at) => rowKey(row, fields) === rowKey(b[at]!, fields));
}

export function sameRows(a: Row[], b: Row[], fields: string[]): boolean {
  return a.length === b.length && rowsNotIn(a, b, fields).length === 0;
}

import { valueKey } from '#engine/values/compare';
import { isObject, type Json, type Row } from '#recipes';

const BLANK = valueKey(null);

export function valueAt(row: Row, field: string): Json | undefined {
  return Object.hasOwn(row, field) ? row[field] : undefined;
}

/**
 * Equal for values that are the same. The rule is the one by which a build holds a recipe to its browser fallback,
 * so an answer from either, or from a healed version, compares equal.
 */
function canonical(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  return isObject(value) ? `{${contentOf(value)}}` : valueKey(value);
}

/** Equal for rows that differ only in the `skipped` fields. */
export function contentOf(row: Row, skipped?: ReadonlySet<string>): string {
  return Object.keys(row)
    .filter((field) => !skipped?.has(field))
    .sort()
    .flatMap((field) => {
      const value = canonical(row[field]);
      return value === BLANK ? [] : `${JSON.stringify(field)}:${value}`;
    })
    .join();
}

/** Undefined when none of the key's fields is filled. */
export function keyOf(row: Row, key: readonly string[]): string | undefined {
  const parts = key.map((field) => canonical(valueAt(row, field)));
  return parts.every((part) => part === BLANK) ? undefined : parts.join();
}

/** Only rows that have a key. */
export function groupByKey(rows: Row[], keyOfRow: (row: Row) => string | undefined): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const key = keyOfRow(row);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return groups;
}

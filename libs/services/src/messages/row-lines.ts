import type { Json, Row } from '#recipes';
import { contentOf, valueAt } from '../domain/row-values.js';
import type { Changes } from '../domain/watch.js';
import { oneLine } from './text.js';

const VALUE_LENGTH = 100;
/** What is shown of a long value before the place at which it has changed. */
const LEAD_IN = 20;

/** A line for each row, made only as far as they are read. A row begins with its key, and then what has changed. */
export function* rowLines({ created, updated, deleted }: Changes, key: string[]): Generator<string> {
  for (const row of created) yield `New: ${rowInWords(row, row, key)}`;
  for (const { before, after } of updated) yield `Changed: ${rowInWords(before, after, key)}`;
  for (const row of deleted) yield `Removed: ${rowInWords(row, row, key)}`;
}

export function textOf(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  if (typeof value === 'object' && value !== null) return `(${Object.values(value).map(textOf).join(', ')})`;
  return String(value ?? '');
}

function rowInWords(before: Row, after: Row, key: string[]): string {
  const contentAt = (row: Row, field: string): string => contentOf({ value: valueAt(row, field) ?? null });
  const fields = Object.keys({ ...before, ...after });
  const changed = fields.filter((field) => contentAt(before, field) !== contentAt(after, field));
  return [...new Set([...key, ...changed, ...fields])]
    .flatMap((field) => {
      const [old, now] = [textOf(valueAt(before, field)), textOf(valueAt(after, field))];
      if (changed.includes(field)) return `${field}: ${changeInWords(old, now)}`;
      return now ? `${field}: ${oneLine(now, VALUE_LENGTH)}` : [];
    })
    .join(' · ');
}

function changeInWords(old: string, now: string): string {
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const from = same > VALUE_LENGTH - LEAD_IN ? same - LEAD_IN : 0;
  const shown = (text: string): string => oneLine(from > 0 ? `…${text.slice(from)}` : text, VALUE_LENGTH) || '(empty)';
  return `${shown(old)} → ${shown(now)}`;
}

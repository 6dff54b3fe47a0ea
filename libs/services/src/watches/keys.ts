import { wordsOf } from '#engine/values/text';
import type { Row } from '#recipes';
import { groupByKey, keyOf } from '../domain/row-values.js';

const IDS = ['id', 'uuid', 'guid'];
const CODES = ['key', 'sku', 'isbn', 'slug', 'number', 'no', 'nr', 'code', 'ref', 'reference', 'sha', 'hash'];
const ADDRESSES = ['url', 'link', 'href', 'permalink', 'path', 'email'];
const NAMES = ['name', 'username', 'title', 'subject', 'symbol', 'version', 'tag'];

/** Best first. Values alone do not make a key: prices can all differ, and are just what changes. */
const KEY_WORDS = [IDS, CODES, ADDRESSES, NAMES];

/** The field that is named most like a key, of those that tell all rows apart in each list. */
export function inferKey(lists: Row[][], skipped: ReadonlySet<string>): string[] {
  const fields = new Set(lists.flatMap((rows) => Object.keys(rows[0] ?? {})));
  const found = [...fields]
    .filter((field) => !skipped.has(field) && rankOf(field) < Infinity)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .find((field) => lists.every((rows) => groupByKey(rows, (row) => keyOf(row, [field])).size === rows.length));
  return found === undefined ? [] : [found];
}

/** `id` comes before `customerId`, and so does `number`: a qualified name is often another thing's key. */
function rankOf(field: string): number {
  const words = wordsOf(field);
  const rank = KEY_WORDS.findIndex((kind) => kind.includes(words.at(-1) ?? ''));
  if (rank < 0) return Infinity;
  return words.length === 1 ? rank : rank + 1.5;
}

/** What is wrong with a key that was given. */
export function keyWarnings(rows: Row[], key: string[]): string[] {
  if (key.length === 0) return [];
  const groups = [...groupByKey(rows, (row) => keyOf(row, key))];
  const countRows = (some: typeof groups): number => some.reduce((sum, [, group]) => sum + group.length, 0);
  const shared = groups.filter(([, group]) => group.length > 1);
  const missing = rows.length - countRows(groups);
  const name = key.join(', ');
  const example = shared[0]?.[0].slice(0, 80);
  return [
    ...(example ? [`${countRows(shared)} rows share their key (${name}) with another, such as ${example}.`] : []),
    ...(missing > 0
      ? [`The key (${name}) is empty in ${missing} of ${rows.length} rows; they are compared whole.`]
      : []),
  ];
}

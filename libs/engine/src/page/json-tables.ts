import { isObject, memoizeWeakly, pathKey, type Embedded, type Json, type Page } from '#recipes';
import { groupBy } from '../values/text.js';
import { documentsOf, type JsonDocument } from './json-documents.js';

/** Rows that a document holds: the members of all the lists, or objects used as lists, at one path. */
export interface JsonTable {
  path: string;
  embedded?: Embedded;
  rows: { json: Json; key?: string }[];
}

const MAX_TABLES = 2000;
const MEMBERS_COMPARED = 20;
/** With this many members of one kind, an object's keys are data, and no path leads through one of them. */
const KEYS_OF_A_RECORD = 200;

function areAlike(one: Json, other: Json): boolean {
  if (!isObject(one) || !isObject(other))
    return typeof one === typeof other && Array.isArray(one) === Array.isArray(other);
  const keys = Object.keys(one);
  return keys.filter((key) => Object.hasOwn(other, key)).length * 2 >= keys.length;
}

/** Most of its members are of one kind. A few others, such as a count, may stand among them. */
function isUsedAsList(members: Json[]): boolean {
  const some = members.slice(0, MEMBERS_COMPARED);
  const alike = some.filter((member, at) => at > 0 && areAlike(member, some[at - 1]!));
  return alike.length > 0 && alike.length * 2 >= some.length - 1;
}

/** Visits all values at one path together, so that the cost is linear in the document. */
function tablesIn({ json, embedded }: JsonDocument): JsonTable[] {
  const tables: JsonTable[] = [];
  const waiting = [{ path: '$', values: [json], isInTable: false }];
  const add = (path: string, rows: JsonTable['rows']): void => void tables.push({ path, embedded, rows });
  for (const { path, values, isInTable } of waiting) {
    if (tables.length >= MAX_TABLES) break;
    const entries = values.filter((value) => Array.isArray(value)).flat();
    if (entries.length > 0) {
      add(
        `${path}[*]`,
        entries.map((entry) => ({ json: entry })),
      );
      waiting.push({ path: `${path}[*]`, values: entries, isInTable: true });
    }
    const members = values.filter(isObject).flatMap((object) => Object.entries(object));
    const byKey = groupBy(members, ([key]) => key);
    const inside = members.map(([, member]) => member);
    // The rows of a table have the same keys, where the groups of a list each have their own.
    if (isUsedAsList(inside) && (!isInTable || byKey.size * 2 > members.length)) {
      add(
        `${path}.*`,
        members.map(([key, member]) => ({ json: member, key })),
      );
      waiting.push({ path: `${path}.*`, values: inside, isInTable: true });
      if (byKey.size > KEYS_OF_A_RECORD) continue;
    }
    for (const [key, same] of byKey) {
      const containers = same
        .map(([, member]) => member)
        .filter((member) => typeof member === 'object' && member !== null);
      if (containers.length > 0) waiting.push({ path: path + pathKey(key), values: containers, isInTable: false });
    }
  }
  return tables;
}

/** In a tree of components, where a list hangs changes with the page. The name under which it is handed over does not. */
function namedTables({ json, embedded }: JsonDocument): JsonTable[] {
  const byKey = new Map<string, JsonTable['rows']>();
  const visit = (value: Json): void => {
    if (typeof value !== 'object' || value === null) return;
    for (const [key, member] of Object.entries(value)) {
      if (Array.isArray(member) && !Array.isArray(value)) {
        const rows = byKey.get(key) ?? byKey.set(key, []).get(key)!;
        for (const entry of member) rows.push({ json: entry });
      }
      visit(member);
    }
  };
  visit(json);
  return [...byKey].map(([key, rows]) => ({ path: `$..${pathKey(key).replace(/^\./, '')}[*]`, embedded, rows }));
}

/** Every table in the JSON that a response is or carries, found without a sample. */
export const jsonTablesOf = memoizeWeakly((page: Page): JsonTable[] =>
  documentsOf(page).flatMap((document) =>
    document.embedded?.format === 'flight' ? namedTables(document) : tablesIn(document),
  ),
);

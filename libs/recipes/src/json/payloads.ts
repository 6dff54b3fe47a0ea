import { ToolError } from '../errors.js';
import type { Json } from '../types.js';
import { isContainer, isObject, own } from '../values.js';
import { MAX_JSON_DEPTH, MAX_JSON_VALUES, parseJsonAt } from './parse.js';

const ROW_HEAD = /([\da-f]*):(?:T([\da-f]+),)?/y;
const REFERENCE = /^\$[L@]?([\da-f]+)((?::[^:]+)*)$/;
const ELEMENT_PROPS = 3;

/** A payload names a value once and uses it often, so a small one can stand for a huge document, or an endless one. */
function expansionGuard(): (depth: number) => void {
  let values = 0;
  return (depth) => {
    if (++values > MAX_JSON_VALUES || depth > MAX_JSON_DEPTH * 4) {
      throw new ToolError(
        'limit_exceeded',
        "the page's payload is too large or too deep once its references are followed",
      );
    }
  };
}

function mapMembers(container: Json[] | Record<string, Json>, map: (member: Json) => Json): Json {
  if (Array.isArray(container)) return container.map(map);
  return Object.fromEntries(Object.entries(container).map(([key, member]) => [key, map(member)]));
}

/** `id:JSON` on a line each, or `id:T` with a text's length in bytes and the text. Rows of other kinds name code. */
function flightRows(stream: string): Map<string, Json> {
  const rows = new Map<string, Json>();
  // One character a byte.
  const bytes = Buffer.from(stream).toString('latin1');
  for (let at = 0; at < bytes.length;) {
    ROW_HEAD.lastIndex = at;
    const [head = '', id, length] = ROW_HEAD.exec(bytes) ?? [];
    const start = at + head.length;
    const end = length ? start + parseInt(length, 16) : bytes.indexOf('\n', start) + 1 || bytes.length;
    const text = Buffer.from(bytes.slice(start, end), 'latin1').toString();
    const value = length ? text.replace(/^\$/, '$$$$') : parseJsonAt(`[${text}]`, 0);
    if (id && value !== undefined) rows.set(id, Array.isArray(value) ? (value[0] ?? null) : value);
    at = end;
  }
  return rows;
}

/** What React Server Components stream: the rows that no other refers to, with all references filled in. */
export function decodeFlight(stream: string): Json {
  const rows = flightRows(stream);
  const guard = expansionGuard();
  const used = new Set<string>();
  const open = new Set<string>();

  const target = (id: string, keys: string[]): Json | undefined =>
    keys.reduce((value: Json | undefined, key) => {
      const alias = typeof value === 'string' ? REFERENCE.exec(value) : null;
      const holder = alias?.[2] === '' ? rows.get(alias[1]!) : value;
      if (Array.isArray(holder)) return holder[key === 'props' ? ELEMENT_PROPS : Number(key)];
      return isObject(holder) ? own(holder, key) : undefined;
    }, rows.get(id));

  const expand = (value: Json, depth: number): Json => {
    guard(depth);
    if (isContainer(value)) return mapMembers(value, (member) => expand(member, depth + 1));
    if (typeof value !== 'string' || !value.startsWith('$') || value === '$') return value;
    const [, id, path] = REFERENCE.exec(value) ?? [];
    if (id === undefined) return /^\$[$Dn]/.test(value) ? value.slice(value[1] === '$' ? 1 : 2) : null;
    if (open.has(id + path)) return null;
    if (path === '') used.add(id);
    open.add(id + path);
    const found = expand(target(id, path!.split(':').slice(1)) ?? null, depth + 1);
    open.delete(id + path);
    return found;
  };

  const expanded = [...rows].map(([id, row]) => {
    open.add(id);
    const value = used.has(id) ? null : expand(row, 0);
    open.delete(id);
    return { id, value };
  });
  return expanded.filter(({ id }) => !used.has(id)).map(({ value }) => value);
}

/** What Nuxt writes with the library devalue: a flat list in which a container holds the positions of its members. */
export function decodeDevalue(flat: Json): Json | undefined {
  if (!Array.isArray(flat)) return undefined;
  const guard = expansionGuard();
  const open = new Set<number>();
  const expand = (position: Json): Json => {
    guard(open.size);
    if (typeof position !== 'number') return position;
    const value = open.has(position) ? null : (flat[position] ?? null);
    if (!isContainer(value)) return value;
    open.add(position);
    const found = Array.isArray(value) && typeof value[0] === 'string' ? tagged(value) : mapMembers(value, expand);
    open.delete(position);
    return found;
  };
  const tagged = ([tag, ...parts]: Json[]): Json => {
    const members = parts.map(expand);
    if (tag === 'Set') return members;
    if (tag !== 'Map' && tag !== 'null') return members[0] ?? null;
    return Object.fromEntries(
      members.flatMap((key, at) =>
        at % 2 ? [] : [[typeof key === 'string' ? key : JSON.stringify(key), members[at + 1] ?? null]],
      ),
    );
  };
  return expand(0);
}

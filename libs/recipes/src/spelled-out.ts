import type { Json, JsonObject } from './types.js';
import { isObject } from './values.js';

/**
 * The value with "12" and "true" read as what they spell, wherever its schema takes that and no text. Models often
 * quote numbers, and give null for what they mean to leave out. Whatever else does not fit is left for validation to name.
 */
export function withSpelledOutRead(schema: unknown, value: unknown): unknown {
  if (!isObject(schema)) return value;
  if (typeof value === 'string') return takes(schema, 'string') ? value : read(value, schema);
  if (Array.isArray(value)) return value.map((entry: unknown) => withSpelledOutRead(schema.items, entry));
  const { properties, required } = schema;
  if (!isObject(value) || !isObject(properties)) return value;
  const members: [string, unknown][] = [];
  let isChanged = false;
  for (const name of Object.keys(value)) {
    const own = properties[name];
    const refusesNull = value[name] === null && isObject(own) && own.type !== undefined && !takes(own, 'null');
    const isLeftOut = refusesNull && !(Array.isArray(required) && required.includes(name));
    const member = withSpelledOutRead(own, value[name]);
    if (!isLeftOut) members.push([name, member]);
    isChanged ||= isLeftOut || member !== value[name];
  }
  return isChanged ? Object.fromEntries(members) : value;
}

function takes({ type }: JsonObject, wanted: string): boolean {
  return Array.isArray(type) ? type.includes(wanted) : type === wanted;
}

function read(text: string, schema: JsonObject): Json {
  if (takes(schema, 'boolean') && (text === 'true' || text === 'false')) return text === 'true';
  if (!takes(schema, 'number') && !takes(schema, 'integer')) return text;
  // No digit may be lost: "007" is a code, and a long id would be rounded to another record's.
  const isExact =
    /^-?\d{1,16}(\.\d{1,20})?$/.test(text) && String(Number(text)) === text.replace(/\.0+$|(?<=\.\d*[1-9])0+$/, '');
  return isExact && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
}

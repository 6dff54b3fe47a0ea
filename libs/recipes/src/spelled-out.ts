import type { Json } from './types.js';
import { isObject } from './values.js';

/**
 * The value with "12" and "true" read as what they spell, wherever its schema takes that and no text. Models often
 * quote numbers, and give null for what they mean to leave out. Whatever else does not fit is left for validation to name.
 */
export function withSpelledOutRead(schema: unknown, value: unknown): unknown {
  if (!isObject(schema)) return value;
  if (typeof value === 'string') return read(value, [schema.type].flat());
  if (Array.isArray(value)) return value.map((entry: unknown) => withSpelledOutRead(schema.items, entry));
  const { properties, required } = schema;
  if (!isObject(value) || !isObject(properties)) return value;
  const isLeftOut = ([name, member]: [string, Json]): boolean => {
    const own = properties[name];
    const takesNull = !isObject(own) || own.type === undefined || [own.type].flat().includes('null');
    return member === null && !takesNull && !(Array.isArray(required) && required.includes(name));
  };
  return Object.fromEntries(
    Object.entries(value)
      .filter((entry) => !isLeftOut(entry))
      .map(([name, member]) => [name, withSpelledOutRead(properties[name], member)]),
  );
}

function read(text: string, types: (Json | undefined)[]): Json {
  if (types.includes('string')) return text;
  if (types.includes('boolean') && (text === 'true' || text === 'false')) return text === 'true';
  if (!types.includes('number') && !types.includes('integer')) return text;
  // No digit may be lost: "007" is a code, and a long id would be rounded to another record's.
  const isExact =
    /^-?\d{1,16}(\.\d{1,20})?$/.test(text) && String(Number(text)) === text.replace(/\.0+$|(?<=\.\d*[1-9])0+$/, '');
  return isExact && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
}

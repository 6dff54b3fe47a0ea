import { type Box, type Json, type JsonObject, sampleOfTable } from '#client';
import { asText, isRecord } from '../format.js';
import { daysIn } from './likeness.js';

/** A result's fields, each with the JSON type of its values. */
export function fieldTypesOf(outputSchema: JsonObject | undefined): Map<string, string> {
  const row = outputSchema?.type === 'array' ? outputSchema.items : outputSchema;
  const properties = isRecord(row) && isRecord(row.properties) ? row.properties : {};
  const typeOf = (schema: unknown): string =>
    [isRecord(schema) ? schema.type : []]
      .flat()
      .find((type): type is string => typeof type === 'string' && type !== 'null') ?? 'string';
  return new Map(Object.entries(properties).map(([name, schema]) => [name, typeOf(schema)]));
}

/** Throws if the text is no value of that type. */
export function valueOfText(text: string, field: string, type = 'string'): Json {
  const given = text.trim();
  if (given === '') return type === 'array' ? [] : null;
  if (type !== 'array' && type !== 'object') {
    // As the table shows it. In a sample, 1.234 could be a thousand.
    if (type !== 'string' && /^-?\d+\.\d+$/.test(given)) return Number(given);
    return sampleOfTable([`${field}:${type === 'integer' ? 'number' : type}`], [[given]])[0]![field]!;
  }
  try {
    const value = JSON.parse(given) as Json;
    if (type === 'array' ? Array.isArray(value) : isRecord(value)) return value;
  } catch {
    // Said below.
  }
  throw new Error(`Write “${field}” as JSON, such as ${type === 'array' ? '["one", "two"]' : '{"name": "one"}'}.`);
}

/** A value that the tool gives for a field, and the box that shows it. */
export interface Precedent {
  value: Json | undefined;
  box: Box;
}

/** What a box would give for a field: its link, its date or the same part of its text, if the precedent's box gave that. */
export function textLike(box: Box, precedent: Precedent | undefined): string {
  if (!precedent || typeof precedent.value !== 'string') return box.text;
  const { value, box: model } = precedent;
  const at = model.text.indexOf(value);
  if (at >= 0) {
    const [before, after] = [model.text.slice(0, at), model.text.slice(at + value.length)];
    const rest = box.text.startsWith(before) ? box.text.slice(before.length) : box.text;
    return rest.endsWith(after) ? rest.slice(0, rest.length - after.length) : rest;
  }
  if (model.link?.endsWith(value) && box.link) return box.link.slice(model.link.length - value.length);
  // Where the precedent leaves the order of day and month open, the user writes the date.
  const modelDays = daysIn(model.text);
  const days = new Set(daysIn(box.text).filter((day, order) => day && modelDays[order] === value));
  return days.size === 1 ? [...days][0]! : box.text;
}

export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  return asText(a) === asText(b);
}

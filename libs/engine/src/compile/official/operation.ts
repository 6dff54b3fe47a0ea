import { isObject, type Json, type JsonObject } from '#recipes';
import { asText } from '../../values/text.js';

export interface Parameter {
  name: string;
  place: 'path' | 'query';
  isRequired: boolean;
  isNumber: boolean;
  /** The only values that it takes, if the description lists them. */
  choices: string[];
  preset?: string;
  minimum?: number;
  maximum?: number;
  description: string;
}

/** What a description says of an answer. */
export interface Answer {
  names: string[];
  isList: boolean;
}

/** One GET request that an API offers. */
export interface Operation {
  /** The address up to the path, without a last slash. */
  server: string;
  /** With `{name}` for each path parameter. */
  path: string;
  summary: string;
  parameters: Parameter[];
  /** Read on demand: few of a description's operations can take the inputs. */
  answer(): Answer | undefined;
}

export function objectAt(holder: Json | undefined, key: string): JsonObject {
  const value = isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
  return isObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function textOrNothing(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}

/** `schema` is a JSON Schema; for a list of values, `item` is that of one of them. */
export function parameterOf(
  facts: Pick<Parameter, 'name' | 'place' | 'isRequired' | 'description'>,
  schema: JsonObject,
  item: JsonObject,
): Parameter {
  const types = [item.type ?? schema.type].flat().filter((type) => type !== 'null');
  const listed = listOf(item.enum ?? schema.enum).filter((value) => typeof value !== 'object');
  const [preset] = [schema.default].flat();
  const [minimum, maximum] = [boundIn(schema.minimum), boundIn(schema.maximum)];
  return {
    ...facts,
    isNumber: types.length > 0 && types.every((type) => type === 'integer' || type === 'number'),
    choices: listed.length === 0 && types[0] === 'boolean' ? ['true', 'false'] : listed.map(asText),
    ...(preset !== undefined && typeof preset !== 'object' && { preset: asText(preset) }),
    ...(minimum !== undefined && { minimum }),
    ...(maximum !== undefined && { maximum }),
  };
}

/** Descriptions that are written by hand often put a number in quotes. */
function boundIn(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?\d{1,15}$/.test(value) ? Number(value) : undefined;
}

import { isDeepStrictEqual } from 'node:util';
import { RECEIPT, type JsonObject, withSpelledOutRead } from '#recipes';
import { MAX_CACHE_SECONDS } from '#services/execution/read-cache';
import { type DropletTool, isOfModule } from '#services/domain/droplet';
import { ServiceError } from '#services/errors';
import { MAX_AGE } from '../tools/tools.dto.js';

type OptionName = 'limit' | 'fields' | 'login' | 'maxAge';

interface Option {
  name: OptionName;
  /** Its name among the arguments: with underscores in front where the tool has an input of that name. */
  key: string;
  schema: JsonObject;
}

export interface CallArguments {
  input: unknown;
  limit?: number;
  fields?: string[];
  login?: string;
  maxAge?: number;
  idempotencyKey?: string;
}

const CHECKS: Record<OptionName, { fits: (value: unknown) => boolean; expected: string }> = {
  limit: { fits: (value) => Number.isInteger(value) && Number(value) > 0, expected: 'a whole number of at least 1' },
  fields: {
    fits: (value) => Array.isArray(value) && value.length > 0 && value.every((field) => typeof field === 'string'),
    expected: "a list of fields' names",
  },
  login: { fits: (value) => typeof value === 'string', expected: "a login's id" },
  maxAge: {
    fits: (value) => typeof value === 'number' && value >= 0 && value <= MAX_CACHE_SECONDS,
    expected: `a number of seconds from 0 to ${MAX_CACHE_SECONDS}`,
  },
};

const optionsByTool = new WeakMap<DropletTool, Option[]>();

/** MCP has one object for what REST sends as `input`, `limit`, `fields`, `maxAge` and `login`. */
export function argumentsSchema(tool: DropletTool): JsonObject {
  const options = Object.fromEntries(optionsOf(tool).map(({ key, schema }) => [key, schema]));
  return { ...tool.inputSchema, properties: { ...propertiesOf(tool.inputSchema), ...options } };
}

export function splitArguments(tool: DropletTool, given: Record<string, unknown>): CallArguments {
  const input = { ...given };
  const chosen: Partial<Record<OptionName, unknown>> = {};
  for (const { name, key, schema } of optionsOf(tool)) {
    const value = withSpelledOutRead(schema, input[key] ?? undefined);
    if (value !== undefined && !CHECKS[name].fits(value)) {
      throw new ServiceError('invalid_input', `${key} must be ${CHECKS[name].expected}.`);
    }
    chosen[name] = value;
    delete input[key];
  }
  return { input, ...chosen } as CallArguments;
}

/** A client checks each answer against the schema, so no field can be required where `fields` may leave it out. */
export function resultSchema(tool: DropletTool): JsonObject | undefined {
  const { authority, outputSchema } = tool;
  if (isOfModule(tool) || !outputSchema) return outputSchema;
  if (authority === 'write') return writeSchema(outputSchema);
  const row = { ...rowSchemaOf(outputSchema) };
  delete row.required;
  return outputSchema.type === 'array' ? { ...outputSchema, items: row } : row;
}

/** A change that was made is answered as a success, even when the tool's own result cannot be read from the site. */
function writeSchema(schema: JsonObject): JsonObject {
  if (isDeepStrictEqual(schema, RECEIPT)) return schema;
  const atRoot = ([name]: [string, unknown]): boolean => ['$schema', '$defs', 'definitions'].includes(name);
  const own = Object.fromEntries(Object.entries(schema).filter((entry) => !atRoot(entry)));
  const otherwise = schema.type === 'array' ? { type: 'array', maxItems: 0 } : RECEIPT;
  return { ...Object.fromEntries(Object.entries(schema).filter(atRoot)), anyOf: [own, otherwise] };
}

function optionsOf(tool: DropletTool): Option[] {
  let options = optionsByTool.get(tool);
  if (!options) optionsByTool.set(tool, (options = describeOptions(tool)));
  return options;
}

function describeOptions(tool: DropletTool): Option[] {
  if (isOfModule(tool)) return [];
  const { authority, inputSchema, outputSchema = {}, parts = [tool] } = tool;
  const options: Option[] = [];
  const offer = (name: OptionName, schema: JsonObject): void => {
    let key: string = name;
    while (Object.hasOwn(propertiesOf(inputSchema), key)) key = `_${key}`;
    options.push({ name, key, schema });
  };
  if (authority === 'read' && outputSchema.type === 'array') {
    offer('limit', { type: 'integer', minimum: 1, description: 'Stop after this many rows. Faster for long lists.' });
  }
  const fields = Object.keys(propertiesOf(rowSchemaOf(outputSchema)));
  if (authority === 'read' && fields.length > 0) {
    const items = { type: 'string', enum: fields };
    offer('fields', { type: 'array', items, minItems: 1, description: 'Return only these fields.' });
  }
  if (authority === 'read') offer('maxAge', { type: 'number', minimum: 0, description: MAX_AGE });
  if (parts.some(({ login }) => login))
    offer('login', { type: 'string', description: 'The id of another login to use. Rarely needed.' });
  return options;
}

function rowSchemaOf(schema: JsonObject): JsonObject {
  return schema.type === 'array' ? ((schema.items ?? {}) as JsonObject) : schema;
}

function propertiesOf(schema: JsonObject): JsonObject {
  return (schema.properties ?? {}) as JsonObject;
}

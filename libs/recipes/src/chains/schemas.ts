import { parseTemplate, type Placeholder, solePlaceholder } from '../templates/template.js';
import type { Json, JsonObject, ToolDefinition } from '../types.js';
import { isContainer, isObject } from '../values.js';

/** What a chain needs to know of one of its tools. */
export type ChainPart = Pick<ToolDefinition, 'title' | 'inputSchema' | 'outputSchema'>;

/** The schema of an object, or of the objects of a list. */
function objectIn(schema: JsonObject): JsonObject {
  const object = schema.type === 'array' ? schema.items : schema;
  return isObject(object) ? object : {};
}

export function propertiesIn(schema: JsonObject): Map<string, JsonObject> {
  const { properties } = objectIn(schema);
  return new Map(
    Object.entries(isObject(properties) ? properties : {}).map(([name, each]) => [name, isObject(each) ? each : {}]),
  );
}

export function requiredIn(schema: JsonObject): Json[] {
  const { required } = objectIn(schema);
  return Array.isArray(required) ? required : [];
}

/** Without `null`. Empty if the schema takes anything. */
export function typesIn(schema: JsonObject | undefined): Json[] {
  return [schema?.type ?? []].flat().filter((type) => type !== 'null');
}

export function orNull(schema: JsonObject): JsonObject {
  const types = typesIn(schema);
  return {
    ...schema,
    ...(types.length > 0 && { type: [...types, 'null'] }),
    ...(Array.isArray(schema.enum) && { enum: [...new Set([...schema.enum, null])] }),
  };
}

export function placeholdersIn(value: Json): Placeholder[] {
  if (typeof value === 'string') return parseTemplate(value).filter((part) => typeof part !== 'string');
  return isContainer(value) ? Object.values(value).flatMap(placeholdersIn) : [];
}

/** The placeholder whose value is passed on as it is, if the template is no more than that. */
export function passedOnBy(template: Json): Placeholder | undefined {
  const sole = typeof template === 'string' ? solePlaceholder(parseTemplate(template)) : undefined;
  return sole?.filters.length === 0 ? sole : undefined;
}

import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type Json, type JsonObject } from '#recipes';
import { type DropletTool, isOfModule } from '#services/domain/droplet';
import { argumentsSchema, resultSchema } from './call-arguments.js';

const PAGE_SCHEMA = { type: 'object', description: 'Present when `result` is only a part. `notice` says what to do.' };
const META_SCHEMA = {
  type: 'object',
  properties: {
    strategy: { type: 'string' },
    version: { type: 'integer' },
    durationMs: { type: 'number' },
    hasMore: { type: 'boolean' },
    fetchedAt: { type: 'string', description: 'Present when the answer is `cached` or `shared`.' },
    page: PAGE_SCHEMA,
    repeatOf: { type: 'string', description: 'Present when a write was not sent again. `notice` says why.' },
  },
};

export function describeTool(tool: DropletTool): Tool {
  const { name, title, summary, authority, isDestructive } = tool;
  return {
    name,
    title,
    description: summary,
    inputSchema: objectSchema(argumentsSchema(tool)),
    outputSchema: answerSchema(tool),
    annotations: { title, readOnlyHint: authority === 'read', destructiveHint: isDestructive, openWorldHint: true },
  };
}

/** The schema of the tool's structured content, where that is known. */
export function answerSchema(tool: DropletTool): Tool['outputSchema'] {
  const schema = resultSchema(tool);
  if (!schema) return undefined;
  if (!isOfModule(tool)) return around(schema, ['result', 'meta']);
  if (schema.type === 'object') return objectSchema(schema);
  // A module's object is not wrapped, so a result that may or may not be one has no one shape.
  return typeof schema.type === 'string' ? around(schema, ['result']) : undefined;
}

/** MCP takes only an object here. Definitions move to the new root, where references look for them. */
function around({ $schema, $defs, definitions, ...result }: JsonObject, required: string[]): Tool['outputSchema'] {
  return { $schema, $defs, definitions, type: 'object', properties: { result, meta: META_SCHEMA }, required };
}

/** MCP does not take `true` or `false` as a property's schema, and a client would refuse the whole list for it. */
function objectSchema(schema: JsonObject): Tool['inputSchema'] {
  const spelledOut = (each: Json): object => (isObject(each) ? each : each ? {} : { not: {} });
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return {
    ...schema,
    type: 'object',
    properties: Object.fromEntries(properties.map(([name, each]) => [name, spelledOut(each)])),
  };
}

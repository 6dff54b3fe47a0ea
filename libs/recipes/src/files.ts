import type { Json, JsonObject, Recipe, ToolDefinition } from './types.js';
import { isObject } from './values.js';

/** What a download gives. */
export const FILE_RESULT: JsonObject = {
  type: 'object',
  properties: {
    name: { type: 'string' },
    mediaType: { type: 'string' },
    size: { type: 'number', description: 'In bytes.' },
    sha256: { type: 'string' },
    url: {
      type: ['string', 'null'],
      description: "Where the caller's key gets the bytes. Null if they were not kept.",
    },
  },
  required: ['name', 'mediaType', 'size', 'sha256', 'url'],
};

/** An input of an upload. */
export const FILE_INPUT: JsonObject = {
  type: 'object',
  title: 'File',
  description: 'A file: its `name` and its bytes in `base64`, or the `url` of a file that toolDrop keeps for you.',
  properties: {
    name: { type: 'string' },
    mediaType: { type: 'string' },
    base64: { type: 'string', contentEncoding: 'base64' },
    url: { type: 'string' },
  },
};

export function downloads({ steps }: Recipe): boolean {
  return steps.some((step) => 'download' in step);
}

function isFileInput(schema: Json): boolean {
  const bytes = isObject(schema) && isObject(schema.properties) ? schema.properties.base64 : undefined;
  return isObject(bytes) && bytes.contentEncoding === 'base64';
}

export function fileInputsOf({ inputSchema: { properties } }: Pick<ToolDefinition, 'inputSchema'>): string[] {
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([name, schema]) =>
    isFileInput(schema) ? name : [],
  );
}

export function movesFiles(tool: ToolDefinition): boolean {
  return tool.authority === 'write' ? fileInputsOf(tool).length > 0 : downloads(tool.recipe);
}

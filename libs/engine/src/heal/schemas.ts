import { isObject, type Json, type JsonObject, type Row, type ToolDefinition } from '#recipes';
import { unique } from '../values/text.js';

function namesIn(schema: Json | undefined): string[] {
  return isObject(schema) && isObject(schema.properties) ? Object.keys(schema.properties) : [];
}

export function returnsOf({ outputSchema }: ToolDefinition): 'list' | 'record' {
  return outputSchema.type === 'array' ? 'list' : 'record';
}

/** A schema that names no fields leaves them to the rows. */
export function fieldsOf(tool: ToolDefinition, rows: Row[] = []): string[] {
  const named = namesIn(returnsOf(tool) === 'list' ? tool.outputSchema.items : tool.outputSchema);
  return named.length > 0 ? named : unique(rows.flatMap((row) => Object.keys(row)));
}

export function inputsOf({ inputSchema }: ToolDefinition): string[] {
  return namesIn(inputSchema);
}

export function typeOfField(tool: ToolDefinition, field: string): string {
  const row = returnsOf(tool) === 'list' ? tool.outputSchema.items : tool.outputSchema;
  const schema = isObject(row) && isObject(row.properties) ? row.properties[field] : undefined;
  const type = [isObject(schema) ? schema.type : undefined].flat().find((each) => each !== 'null');
  return type === 'integer' ? 'number' : typeof type === 'string' ? type : 'string';
}

/** The fields that the recipe reads from each row's own page. */
export function detailFieldsOf({ recipe }: ToolDefinition): string[] {
  const inner = recipe.steps.flatMap((step) => (step.op === 'each' ? step.steps : []));
  return inner.flatMap((step) => (step.op === 'map' || step.op === 'select' ? Object.keys(step.fields) : []));
}

/** A tool that needs no input has one example, whether or not it names it. */
export function examplesOf({ examples, inputSchema: { required } }: ToolDefinition): JsonObject[] {
  return examples.length > 0 || (Array.isArray(required) && required.length > 0) ? examples : [{}];
}

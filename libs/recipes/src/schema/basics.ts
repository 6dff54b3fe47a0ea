// The recipe language is defined in this folder, once: validation, the types and the published JSON Schema come from it.
// Descriptions are for users. Object types are interfaces, so that they keep their names and may refer to themselves.
import { z } from 'zod';

export const MAX_EXPRESSION_LENGTH = 2000;
const MAX_TEMPLATE_LENGTH = 100_000;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type JsonObject = Record<string, Json>;
export type Row = JsonObject;

export const json: z.ZodType<Json> = z.json().register(z.globalRegistry, { id: 'Json' });
export const jsonObject = z.record(z.string(), json);
export const name = z.string().min(1).max(500);
export const variable = z.string().regex(/^[^\s{}|]+$/, 'must not be empty or have spaces, braces or "|"');
export const expression = z.string().min(1).max(MAX_EXPRESSION_LENGTH);
export const flag = z.boolean().optional();

export const fileFormat = z
  .literal(1, 'must be 1: this version of toolDrop reads no other format')
  .describe("The version of the file's format.");

export const template = z.string().max(MAX_TEMPLATE_LENGTH).meta({
  id: 'Template',
  description:
    'Text with placeholders: `{{site}}`, `{{input.x}}`, `{{session.x}}`, `{{vars.x}}`, `{{loop.x}}`, `{{row.x}}` or `{{now.iso}}`. Filters follow a bar, as in `{{input.name|lower|path}}`.',
});
export type Template = z.infer<typeof template>;

export const parameters = z
  .record(z.string(), z.union([template, z.array(template)]))
  .meta({ id: 'Parameters', description: 'Values by name. A list repeats the name.' });
export type Parameters = z.infer<typeof parameters>;

import { z } from 'zod';
import { fileFormat, flag, jsonObject } from './basics.js';
import { checks } from './checks.js';
import { recipeSchema } from './recipe.js';

// Named here, since a name would turn the root of the recipe's own JSON Schema into a reference.
const recipe = recipeSchema.meta({ id: 'Recipe' });

const authority = z.enum(['read', 'write']).describe('Whether the tool only reads, or changes the site.');
export type Authority = z.infer<typeof authority>;

const correction = z
  .strictObject({
    input: jsonObject.describe('The input of the call.'),
    rows: z
      .array(jsonObject)
      .optional()
      .describe('The call must give these rows. A row may name only some of the fields.'),
    notRows: z
      .array(jsonObject)
      .optional()
      .describe(
        'The call must not give these rows. One with a wrong value is here as it came, and in `rows` as it should be.',
      ),
  })
  .meta({ id: 'Correction', description: "What a user has said of one input's result." });
export interface Correction extends z.infer<typeof correction> {}

export const toolSchema = z
  .strictObject({
    title: z.string().min(1).describe("The tool's name for people."),
    summary: z.string().describe('Says what the tool does, for people and for models.'),
    authority,
    isDestructive: flag.describe('The write destroys something.'),
    marksRecords: flag.describe(
      'The site changes the records that a call opens, as it marks a mail as read. Such a tool is never tested.',
    ),
    postsSearch: flag.describe("The site's page sends the inputs in a form by POST, which is known to only read."),
    site: z.string().describe('The origin that `{{site}}` stands for.'),
    origins: z
      .array(z.string())
      .min(1)
      .max(100)
      .describe('Requests may go only to these origins, which include `site`.'),
    unawaited: z
      .array(z.string())
      .max(100)
      .optional()
      .describe('A browser does not wait for open requests to these third parties, which bring no rows.'),
    inputSchema: jsonObject.describe("The JSON Schema of a call's input, which is an object."),
    outputSchema: jsonObject.describe(
      'The JSON Schema of the result: an array of objects for a list, or an object for a single record.',
    ),
    recipe: recipe.describe('The program that a call runs.'),
    fallback: recipe.optional().describe('A `browser_script` that answers when the recipe fails.'),
    examples: z
      .array(jsonObject)
      .describe('Inputs that had rows when the tool was built. They tell a true empty answer from a broken tool.'),
    checks: checks
      .optional()
      .describe(
        'What good results were like. A build or a validation learns this, and a tool without it runs without it.',
      ),
    corrections: z
      .array(correction)
      .optional()
      .describe(
        'What users have taught the tool, oldest first. A later version is held to each while the site shows its rows.',
      ),
  })
  .meta({ id: 'ToolDefinition', description: 'One version of a tool: all that is needed to call it.' });
export interface ToolDefinition extends z.infer<typeof toolSchema> {}

export const toolFileSchema = z
  .strictObject({
    format: fileFormat,
    droplet: z
      .string()
      .max(23)
      .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, 'must be lower-case letters and digits, with single hyphens between them')
      .describe('The id of the droplet that the tool belongs to.'),
    name: z
      .string()
      .regex(/^[\w-]+$/, 'must be letters, digits, "_" and "-"')
      .describe("The tool's full name is `droplet_<droplet>_<name>`, and has at most 64 characters."),
    tool: toolSchema,
  })
  .meta({ id: 'ToolFile', description: 'A tool as it is exported and imported.' });
export interface ToolFile extends z.infer<typeof toolFileSchema> {}

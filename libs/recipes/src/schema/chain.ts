import { z } from 'zod';
import { expression, fileFormat, json, name } from './basics.js';

export const MAX_CHAIN_STEPS = 10;
export const IF_NONE = ['keep', 'drop', 'fail'] as const;

const chainStep = z
  .strictObject({
    tool: z
      .string()
      .regex(/^[\w-]{1,64}$/, "must be a tool's full name")
      .describe("A read tool's full name."),
    input: z
      .record(name, json)
      .optional()
      .describe(
        "The tool's inputs, as templates over the chain's `{{input.x}}` and over `{{row.x}}`. The first tool's other inputs become the chain's.",
      ),
    patterns: z
      .record(name, expression)
      .optional()
      .describe('A pattern for an input, by its name. The tool is given only the first group of its match.'),
    fields: z
      .record(name, name)
      .optional()
      .describe(
        "What the step adds to a row: each name there, with the tool's field. By default it adds all fields, and none in place of an earlier one.",
      ),
    ifNone: z
      .enum(IF_NONE)
      .optional()
      .describe('What becomes of a row for which the tool has nothing. By default it is kept, with these fields null.'),
  })
  .meta({ id: 'ChainStep', description: 'One tool of a chain.' });
export interface ChainStep extends z.infer<typeof chainStep> {}

const chain = z
  .strictObject({
    title: z.string().min(1).optional().describe("The chain's name for people."),
    summary: z.string().optional().describe('Says what the chain does, for people and for models.'),
    chain: z
      .array(chainStep)
      .min(2, 'must have at least two steps')
      .max(MAX_CHAIN_STEPS, `must have at most ${MAX_CHAIN_STEPS} steps`)
      .describe('The first tool is called once, and each later one for every row so far.'),
  })
  .meta({ id: 'Chain', description: 'A tool that is made of other tools.' });
export interface Chain extends z.infer<typeof chain> {}

export const chainFileSchema = z
  .strictObject({
    format: fileFormat,
    droplet: z.string().describe('The id of the droplet that the chain belongs to.'),
    name: z.string().describe("The chain's name within its droplet."),
    tool: chain,
  })
  .meta({ id: 'ChainFile', description: 'A chain as it is exported and imported.' });
export interface ChainFile extends z.infer<typeof chainFileSchema> {}

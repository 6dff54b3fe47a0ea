import { z } from 'zod';
import { flag, jsonObject, MAX_EXPRESSION_LENGTH, name } from './basics.js';

const MAX_CHECKED_INPUTS = 5;

const digests = z.string().max(MAX_EXPRESSION_LENGTH);

const fieldChecks = z.strictObject({
  filled: flag.describe('The examples had values for it.'),
  always: name.optional().describe('Every row had this value, and the recipe asks the site for it.'),
  shapes: z.array(name).max(20).optional().describe('Outlines of its texts, such as `a-9` for `FF-5200`.'),
  numbers: z
    .strictObject({ areWhole: z.boolean(), low: z.number(), typical: z.number() })
    .optional()
    .describe('The size of its numbers and whether they had decimals, which shows their unit.'),
  words: digests.optional().describe('Digests of its words. They are kept for a field that is found by position.'),
});
export interface FieldChecks extends z.infer<typeof fieldChecks> {}

const inputChecks = z.strictObject({
  agrees: z
    .strictObject({ field: name, is: z.enum(['equal', 'containing']) })
    .optional()
    .describe('Every row had the input in this field.'),
  contrast: z
    .strictObject({
      cases: z
        .array(z.strictObject({ input: jsonObject, rows: digests }))
        .min(2)
        .max(MAX_CHECKED_INPUTS),
      size: z.int().min(0),
    })
    .optional()
    .describe(
      'Inputs that differ in this one alone, with digests of some rows of each. The first two gave different rows.',
    ),
});
export interface InputChecks extends z.infer<typeof inputChecks> {}

export const checks = z
  .strictObject({
    fields: z.record(name, fieldChecks).optional().describe("What each field's values were like."),
    inputs: z.record(name, inputChecks).optional().describe('How each input was seen to matter.'),
    page: z
      .strictObject({ size: z.int().min(1), longer: z.array(jsonObject).max(MAX_CHECKED_INPUTS) })
      .optional()
      .describe('How many rows a full page has, and inputs that had more.'),
    empty: digests.optional().describe('Digests of what the site said where it had no rows.'),
    closesPages: flag.describe("The list's documents had their closing tags."),
    keepsSearch: flag.describe(
      "The site keeps the search in the login's session, so a request that lacked the input still got its rows.",
    ),
    tooQuickly: z
      .array(digests)
      .optional()
      .describe(
        'The site turns away requests that come too quickly, by status 429 and by the pages of which these are digests.',
      ),
  })
  .meta({
    id: 'Checks',
    description:
      'What good results were like. A result that is unlike them stands only if the examples still are like them.',
  });
export interface Checks extends z.infer<typeof checks> {}

import { z } from 'zod';
import { expression, flag, jsonObject, name } from './basics.js';

export const transform = z
  .discriminatedUnion('op', [
    z.strictObject({ op: z.literal('trim') }).describe('Removes the space around a text.'),
    z
      .strictObject({ op: z.literal('case'), to: z.enum(['upper', 'lower', 'title']).describe('The case to write.') })
      .describe('Changes the case of a text.'),
    z
      .strictObject({
        op: z.literal('number'),
        decimal: z.enum(['.', ',']).optional().describe('The sign before the decimals.'),
        divideBy: z.number().positive().optional().describe('The number is divided by this, such as 100 for cents.'),
        sixtieths: flag.describe('What follows a colon counts in sixtieths, so `2:30` is 2.5.'),
        units: z
          .array(z.string().max(500))
          .max(20)
          .optional()
          .describe('All that may stand around the number, such as `$` or `kg`. Anything else is an error.'),
      })
      .describe(
        'Reads the one number in a text, such as `$1,234.50` or `(12.00)`. A text without digits gives null. Several numbers, the grouping of another locale and suffixes as in `1.2k` are errors.',
      ),
    z
      .strictObject({
        op: z.literal('date'),
        from: name.describe(
          'How the site writes it: `iso`, `seconds`, `millis` or a Unicode pattern such as `d MMM yyyy`. `yy` is the year nearest to now, and no year means this year.',
        ),
        to: name.describe(
          'How to write it, in the same terms. `iso` writes a time and a zone only if the source has them.',
        ),
        locale: name
          .optional()
          .describe(
            "The language in which a month's name is sought first. Otherwise it is read in English, or in any language if all that have it agree.",
          ),
      })
      .describe('Rewrites a date. A time keeps the zone that it was written in, and one without a zone counts as UTC.'),
    z
      .strictObject({
        op: z.literal('url'),
        param: name.optional().describe("Gives this query parameter's value instead."),
      })
      .describe('Makes an address absolute against the page.'),
    z.strictObject({ op: z.literal('decode') }).describe('Undoes the percent-encoding of a part of an address.'),
    z
      .strictObject({
        op: z.literal('pattern'),
        pattern: expression.describe('A regular expression in RE2 syntax. It sees the text with its line breaks.'),
      })
      .describe('Gives the first group of the first match, or the whole match if there is no group.'),
    z
      .strictObject({ op: z.literal('lookup'), table: jsonObject.describe('What to give for each value.') })
      .describe('Replaces a value by its entry in a table. A value that the table lacks is an error.'),
    z
      .strictObject({ op: z.literal('text'), html: flag.describe('The value is markup, and its text is given.') })
      .describe('Gives any value as a string, and a list or an object as JSON.'),
  ])
  .meta({
    id: 'Transform',
    description:
      'Changes a value after it is read. Null passes through, and a value that cannot be read is `recipe_failed`.',
  });
export type Transform = z.infer<typeof transform>;

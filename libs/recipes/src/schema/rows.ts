import { z } from 'zod';
import { expression, flag, name, template } from './basics.js';
import { embedded, field, fields, run } from './reader.js';

const condition = z
  .strictObject({
    field: name.describe('The field or local to test. A list passes if one of its items does.'),
    is: z
      .enum(['equal', 'different', 'containing', 'at_least', 'at_most', 'filled'])
      .describe('Texts are compared with white space collapsed. The two bounds compare numbers or ISO dates.'),
    value: template.optional().describe('What to compare with. A condition on an input that is left out holds.'),
    ignoreCase: flag.describe('Upper and lower case count as the same.'),
    isSought: flag.describe(
      'It tells the record that was asked for from a near match. If only near matches come, the call is `invalid_input`.',
    ),
  })
  .meta({ id: 'Condition', description: 'A test of a row.' });
export interface Condition extends z.infer<typeof condition> {}

const ofRows = {
  fields: fields.describe(
    "The result's fields. One that is not found is null, and a place with none of them is no row.",
  ),
  locals: fields.optional().describe('Fields for `where`, `distinct` and `each` that stay out of the result.'),
  where: z.array(condition).max(50).optional().describe('A row is kept only if all of these hold.'),
  distinct: name
    .optional()
    .describe(
      'The field or local that identifies a record. A record that was seen before is dropped, and one that then says something else is an error.',
    ),
  total: field
    .optional()
    .describe(
      'The count that the first page states. If it is there and every page was read, the rows before `where` must be as many.',
    ),
  empty: field
    .optional()
    .describe('The site\'s own "nothing here". A page that has it gives no rows, whatever else it shows.'),
};

export const mapStep = z
  .strictObject({
    op: z.literal('map'),
    path: expression.describe(
      'The JSONPath of the rows. What its last `[*]`, `.*` or slice ranges over must exist. A path without one gives one record.',
    ),
    embedded: embedded.optional().describe('Where the page has the JSON, if the response is HTML.'),
    order: z
      .strictObject({
        by: name.optional().describe('The field to sort by. Digits are sorted by their value.'),
        descending: flag.describe('The greatest comes first. Without `by`, the rows are reversed.'),
      })
      .optional()
      .describe("Sorts each page's rows."),
    ...ofRows,
  })
  .meta({ id: 'MapStep', description: 'Reads rows from the JSON of every page of the step before.' });
export interface MapStep extends z.infer<typeof mapStep> {}

export const selectStep = z
  .strictObject({
    op: z.literal('select'),
    rows: expression
      .optional()
      .describe('Each match of this selector is a row. Without it, the whole page is one record.'),
    run,
    hidden: expression
      .optional()
      .describe(
        'Selects what a visitor does not see, which is taken out of the page first. In the browser, `[data-tooldrop="unseen"]` matches what is not drawn.',
      ),
    lines: flag.describe(
      "Each line that a `<br>`, or a line's end in `<pre>`, sets off becomes an `li`, so that `rows` can match it.",
    ),
    ...ofRows,
  })
  .meta({ id: 'SelectStep', description: 'Reads rows from the HTML of every page of the step before.' });
export interface SelectStep extends z.infer<typeof selectStep> {}

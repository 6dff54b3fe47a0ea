import { z } from 'zod';
import { expression, flag, MAX_EXPRESSION_LENGTH, name } from './basics.js';
import { transform } from './transform.js';

export const embedded = z
  .strictObject({
    css: expression.describe('Selects the elements to look in. The first that has JSON is read.'),
    attribute: name.optional().describe("The JSON is in this attribute, and not in the element's text."),
    after: expression.optional().describe('The JSON starts after this text.'),
    format: z
      .enum(['json-ld', 'flight', 'devalue'])
      .optional()
      .describe(
        "Turns other data into plain JSON. `json-ld` gives the things of all the page's JSON-LD, in a list for each type. `flight` gives the rows that React Server Components push, each after `after`. `devalue` unfolds Nuxt's flat list.",
      ),
  })
  .meta({ id: 'Embedded', description: 'JSON inside an HTML page.' });
export interface Embedded extends z.infer<typeof embedded> {}

const readerMembers = z.strictObject({
  path: expression
    .optional()
    .describe(
      'A JSONPath from the row. The value keeps its JSON type, and `""` becomes null. A path with `*`, a slice or a union gives a list.',
    ),
  key: flag.describe("Reads the member's name, when the rows are the members of an object."),
  embedded: embedded.optional().describe('Where the page has the JSON that `path` is a path in.'),
  linked: name
    .optional()
    .describe("Reads the page's JSON-LD by a type and its properties, such as `Product.offers.price`."),
  column: z
    .union([z.string().max(MAX_EXPRESSION_LENGTH), z.int().min(0)])
    .optional()
    .describe(
      "Starts at the row's cell under this table header, or at this index from 0. Merged cells are counted, but a table whose only row is one merged cell has no rows.",
    ),
  label: name
    .optional()
    .describe(
      "Starts at what follows the element with this text, such as a `th`'s cell or a `dt`'s `dd`. A colon is ignored.",
    ),
  before: expression
    .optional()
    .describe(
      "Starts at the nearest match of this selector that precedes or contains the row, such as its section's heading.",
    ),
  css: expression
    .optional()
    .describe(
      'Selects below the start, and the first match that gives a value wins. Without it, the start itself is read.',
    ),
  named: expression
    .optional()
    .describe('Keeps the matches whose text, `aria-label`, `title` or `value` fits this pattern.'),
  attribute: name.optional().describe('Reads this attribute in place of the text.'),
  own: flag.describe("Reads the element's own text, without that of its children."),
  except: expression
    .optional()
    .describe("Leaves out the text of the element's children that match this selector, such as a badge."),
  tooltip: flag.describe('Reads the tooltip of a text that has one, and the text itself otherwise.'),
  control: z
    .enum(['value', 'label'])
    .optional()
    .describe(
      "`value` reads a form's control: its text, its chosen option, or `true` or `false` for a checkbox. `label` reads the label of a checkbox or a radio button.",
    ),
  nth: z.int().optional().describe('Keeps only this match, counted from 0, or from -1 at the end.'),
  join: z.string().max(20).optional().describe('Reads every match, with this text between them.'),
  image: flag.describe('Reads the address of an image, also of one that a script loads late.'),
  header: name.optional().describe('Reads this header of the response.'),
  cookie: name.optional().describe('Reads this cookie.'),
  all: flag.describe('Gives a list with the value of every match, or `[]`. Transforms apply to each entry.'),
  split: name
    .optional()
    .describe('With `all`, each match is several entries with this text between them. `\\n` splits at `<br>`.'),
  section: name
    .optional()
    .describe('With `all`, looks only under the heading with this text, up to the next heading of its rank.'),
  fields: z
    .record(
      name,
      z.lazy(() => field),
    )
    .optional()
    .describe('Makes an object of the match, or with `all` of each match. Its fields are read as from a row.'),
  transforms: z.array(transform).max(20).optional().describe('These are applied to the value in order.'),
  required: z
    .enum(['every', 'some'])
    .optional()
    .describe('The place must exist, though it may be empty: in `every` row, or in `some` row of a result.'),
  among: z
    .int()
    .min(1)
    .optional()
    .describe(
      "For a value that is found by its position, there must be this many like places, such as the row's cells for a `column`.",
    ),
  single: flag.describe('Matches that give different values are `ambiguous`, where otherwise the first would win.'),
  rivals: z
    .array(z.lazy(() => reader))
    .max(20)
    .optional()
    .describe(
      'Other readers of the same value. The call is `ambiguous` if most of those that give a value give another.',
    ),
});
export interface Reader extends z.infer<typeof readerMembers> {}
export const reader: z.ZodType<Reader> = readerMembers.meta({
  id: 'Reader',
  description:
    'Where one value is, seen from a row or from a whole page. It uses one source: JSON, `linked`, `key`, HTML, `header` or `cookie`.',
});

export type Field = string | Reader;
export const field: z.ZodType<Field> = z.union([expression, reader]).meta({
  id: 'Field',
  description: 'A JSONPath (a string that starts with `$`), a CSS selector (any other string) or a reader.',
});
export const fields = z.record(name, field);

export const run = flag.describe('A row is the match and the siblings after it, up to the next match.');

export const proposedReaderSchema = z
  .strictObject({
    rows: expression.optional().describe('Finds the rows. It is a CSS selector, or a JSONPath if it starts with `$`.'),
    run,
    embedded: embedded.optional().describe('Where the page has the JSON that `rows` is a path in.'),
    fields: fields.optional().describe('Where each field is in a row.'),
  })
  .meta({
    id: 'ProposedReader',
    description:
      'How to read a page, as a model, an agent or a person proposes it. The build finds what it leaves out.',
  });
export interface ProposedReader extends z.infer<typeof proposedReaderSchema> {}

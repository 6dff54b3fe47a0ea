// A recipe, and the steps that can hold other steps.
import { z } from 'zod';
import {
  expression,
  flag,
  json,
  type JsonObject,
  MAX_EXPRESSION_LENGTH,
  name,
  parameters,
  template,
  variable,
} from './basics.js';
import { type ActionStep, actionSteps, type ReadStep, readStep } from './browser-steps.js';
import { download, type LinkStep, linkStep } from './download.js';
import { paging } from './paging.js';
import { field } from './reader.js';
import { type MapStep, mapStep, type SelectStep, selectStep } from './rows.js';

const MAX_STEPS = 200;
const MAX_CONCURRENCY = 32;

/** Cheapest first. */
export const STRATEGIES = ['official_api', 'http_replay', 'html_fetch', 'browser_script'] as const;
export type Strategy = (typeof STRATEGIES)[number];

const steps: z.ZodType<Step[]> = z.lazy(() => z.array(step).min(1).max(MAX_STEPS).meta({ id: 'Steps' }));
const rowsStep: z.ZodType = z
  .lazy(() => step)
  .refine(({ op }) => op === 'map' || op === 'select', 'must be a "map" or "select" step');

const presentValue = z
  .strictObject({
    field: name.optional().describe("The value is in this field of the write's form."),
    action: z.int().min(0).optional().describe('The value is in the control of the browser action with this index.'),
    as: template.optional().describe('How the input is written there, if not as it is.'),
    read: rowsStep
      .pipe(z.union([mapStep, selectStep]))
      .optional()
      .describe('The value is the field `value` that this `map` or `select` step reads on a page.'),
  })
  .meta({
    id: 'PresentValue',
    description: "Where a record's value is found before an edit. It has one of `field`, `action` and `read`.",
  });
export interface PresentValue extends z.infer<typeof presentValue> {}

const write = z
  .strictObject({
    form: expression
      .optional()
      .describe(
        'Selects a form on the page before. Its fields are sent as they are then, but for those that the step gives itself.',
      ),
    seen: z
      .record(z.string(), z.string().nullable())
      .optional()
      .describe(
        "The form's other fields when the tool was built, for previews. A value that varies or is secret is null.",
      ),
    omit: z.array(z.string()).optional().describe('These fields of the form are not sent.'),
    fromPage: flag.describe(
      'The browser steps before make the request. It is held back, and sent only if it is what this step describes.',
    ),
    reads: z
      .array(expression)
      .max(50)
      .optional()
      .describe(
        'With `fromPage`, the page may send these requests because they only read, such as `POST /api/lookup`.',
      ),
    steps: z
      .array(expression)
      .max(50)
      .optional()
      .describe('With `fromPage`, these are the earlier steps of the form, named as `reads` are. Each passes once.'),
    edits: z
      .record(z.string(), presentValue)
      .optional()
      .describe('The inputs that replace a value of the record, each with where that value is found.'),
    uploads: z
      .array(
        z.strictObject({
          input: name.describe("The input's name."),
          field: name
            .optional()
            .describe("The multipart field that holds the file's name. Without it, the file is the whole body."),
        }),
      )
      .max(50)
      .optional()
      .describe('The inputs that are files.'),
    namesRecord: flag.describe("The result's `id` and `url` are the record's, or else null."),
  })
  .meta({ id: 'Write', description: 'How a request that changes the site is made and previewed.' });
export interface Write extends z.infer<typeof write> {}

const httpStep = z
  .strictObject({
    op: z.literal('http'),
    method: z
      .enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'])
      .optional()
      .describe('By default it is `GET`, or `POST` with a body.'),
    url: template.describe(
      'The address. It starts with `{{site}}`, `/` or a literal origin, or is one `vars`, `row` or `loop` placeholder.',
    ),
    query: parameters.optional().describe('These are added to the address.'),
    headers: z
      .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a header's name"), template)
      .optional()
      .describe("The request's headers, by name."),
    json: json
      .optional()
      .describe(
        "A JSON body. Its strings are templates, and one that is a single placeholder takes the value's own type. A step has at most one body.",
      ),
    form: parameters.optional().describe('A body that is sent as a URL-encoded form.'),
    multipart: parameters.optional().describe('A body that is sent as a multipart form.'),
    charset: name.optional().describe('The encoding of `query` and `form`, when it is not UTF-8.'),
    spaces: z.literal('%20').optional().describe('How a space is written in the query, when it is not `+`.'),
    save: z
      .record(variable, field)
      .optional()
      .describe('These are read from each page into `{{vars.*}}`. A value that the first page lacks is an error.'),
    optional: z.array(variable).optional().describe('The names in `save` that a page may lack.'),
    when: template.optional().describe('The step gives no pages if this gives no text.'),
    paginate: paging.optional().describe("Gets the list's further pages."),
    write: write
      .optional()
      .describe('Marks the step of a write tool that changes the site, and each earlier step of its form.'),
    download,
  })
  .meta({ id: 'HttpStep', description: 'Sends a request, and gives its answers as the pages for the next step.' });
export interface HttpStep extends z.infer<typeof httpStep> {}

const lookupStep = z
  .strictObject({
    op: z.literal('lookup'),
    input: name.describe('The input that has the label. A list of labels gives a list of values.'),
    as: variable.describe("The site's value is saved as `{{vars.<as>}}`."),
    choices: z.record(z.string(), z.string()).describe("The site's value for each label."),
    refresh: steps
      .optional()
      .describe('These steps give `{label, value}` rows. They run only for a label that `choices` lacks.'),
    fresh: flag.describe('The values change over time, so what `refresh` gives is not remembered.'),
    search: z
      .enum(['equal', 'start', 'end', 'word', 'only'])
      .optional()
      .describe(
        'The choices are the hits of a search for the input. The one that is meant has the input as its label (`equal`), has it as whole words (at the `start`, at the `end`, or anywhere with `word`), or is the `only` one. No hit is `not_found`, and several are `invalid_input`.',
      ),
    before: z
      .string()
      .optional()
      .describe("The word or sign before a hit's own key. A label that has it only elsewhere mentions the input."),
    after: z.string().optional().describe("Likewise, the word or sign after a hit's own key."),
  })
  .meta({
    id: 'LookupStep',
    description: "Turns a label that the user knows into the site's value. An unknown label is `invalid_input`.",
  });
export interface LookupStep extends z.infer<typeof lookupStep> {}

const eachStep = z
  .strictObject({
    op: z.literal('each'),
    steps: steps.describe('These run for each row, whose fields and locals are in `{{row.*}}`.'),
    concurrency: z.int().min(1).max(MAX_CONCURRENCY).optional().describe('How many rows are opened at once.'),
    most: z.int().min(1).optional().describe('More rows than this are `invalid_input`, and none is opened.'),
    listed: z
      .record(name, name)
      .optional()
      .describe(
        'Names, for every added field, the local that has it from the list. A row is then opened only if one of them is empty or cut short.',
      ),
  })
  .meta({
    id: 'EachStep',
    description: 'Runs steps for each row, and adds the fields of the one record that they give.',
  });
export interface EachStep extends z.infer<typeof eachStep> {}

const listPages = z
  .strictObject({
    as: variable.describe("The variable that has the page's number."),
    start: z.int().describe("The first page's number."),
    step: z.int().describe('What is added for each page.'),
    size: z.int().min(1).optional().describe('How many rows a full page has. Without it, the list is read whole.'),
    steps: steps.describe("These read that page's rows."),
  })
  .meta({ id: 'ListPages', description: 'How to read any one page of a list.' });
export interface ListPages extends z.infer<typeof listPages> {}

const expectStep = z
  .strictObject({
    op: z.literal('expect'),
    present: field.optional().describe('Every page must have this.'),
    absent: field.optional().describe('No page may have this.'),
    samePath: flag.describe('No redirect may have led to another path.'),
    complete: flag.describe('A list that ends with its first page must show no sign of another page.'),
    usual: z
      .array(expression)
      .max(500)
      .optional()
      .describe(
        'With `complete`, these controls and members were seen on lists that ended, and are no sign. Any other that is made like a pager is one.',
      ),
    longest: z
      .int()
      .min(0)
      .optional()
      .describe(
        'With `usual`, on a page of at least so many rows, any other member or button below the rows is a sign too.',
      ),
    provedRows: z
      .int()
      .min(0)
      .optional()
      .describe(
        'An export was proved whole up to so many rows. A longer one must not end at a round number, where sites cut them.',
      ),
    pages: listPages
      .optional()
      .describe('With `provedRows`, after the rows are read, a longer export must end where this list does.'),
    otherwise: z
      .enum(['recipe_failed', 'signed_out', 'not_found', 'invalid_input', 'site_unavailable'])
      .optional()
      .describe("The error's code. By default it is `recipe_failed`."),
    what: z.string().max(MAX_EXPRESSION_LENGTH).optional().describe('What was expected, in words for the error.'),
  })
  .meta({
    id: 'ExpectStep',
    description: 'Checks every page of the step before, and fails the call if one does not pass.',
  });
export interface ExpectStep extends z.infer<typeof expectStep> {}

export type Step =
  HttpStep | LinkStep | MapStep | SelectStep | LookupStep | EachStep | ExpectStep | ActionStep | ReadStep;
const step: z.ZodType<Step> = z
  .discriminatedUnion('op', [
    httpStep,
    linkStep,
    mapStep,
    selectStep,
    lookupStep,
    eachStep,
    expectStep,
    ...actionSteps,
    readStep,
  ])
  .meta({ id: 'Step', description: 'One step of a recipe. `op` says which kind it is.' });

export const recipeSchema = z
  .strictObject({
    strategy: z
      .enum(STRATEGIES)
      .describe('How the tool reaches the site, cheapest first. Only `browser_script` may hold browser steps.'),
    steps: steps.describe('These run in order.'),
  })
  .meta({ title: 'toolDrop recipe', description: 'The declarative program behind a tool.' });
export interface Recipe extends z.infer<typeof recipeSchema> {}

/** The shape of a recipe. `parseRecipe` also checks what a schema cannot say. */
export function recipeJsonSchema(): JsonObject {
  return JSON.parse(JSON.stringify(z.toJSONSchema(recipeSchema))) as JsonObject;
}

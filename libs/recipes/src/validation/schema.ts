import { z } from 'zod';
import {
  type Field,
  type JsonObject,
  type ProposedReader,
  type Reader,
  type Recipe,
  type MapStep,
  type SelectStep,
  type Step,
  STRATEGIES,
  type ToolDefinition,
  type ToolFile,
} from '../types.js';

export const MAX_STEPS = 200;
const MAX_TEMPLATE_LENGTH = 100_000;
const MAX_EXPRESSION_LENGTH = 2000;
const MAX_CONCURRENCY = 32;
const MAX_CHECKED_INPUTS = 5;

const name = z.string().min(1).max(500);
const variable = z.string().regex(/^[^\s{}|]+$/, 'must not be empty or have spaces, braces or "|"');
const expression = z.string().min(1).max(MAX_EXPRESSION_LENGTH);
const flag = z.boolean().optional();
const json = z.json().meta({ id: 'Json' });
const jsonObject = z.record(z.string(), json);

const template = z
  .string()
  .max(MAX_TEMPLATE_LENGTH)
  .meta({ id: 'Template', description: 'Text with placeholders such as {{site}}, {{input.x}} and {{vars.x}}.' });

const transform = z
  .discriminatedUnion('op', [
    z.strictObject({ op: z.literal('trim') }),
    z.strictObject({ op: z.literal('case'), to: z.enum(['upper', 'lower', 'title']) }),
    z.strictObject({
      op: z.literal('number'),
      decimal: z.enum(['.', ',']).optional(),
      divideBy: z.number().positive().optional(),
      sixtieths: flag,
      units: z.array(z.string().max(500)).max(20).optional(),
    }),
    z.strictObject({ op: z.literal('date'), from: name, to: name, locale: name.optional() }),
    z.strictObject({ op: z.literal('url'), param: name.optional() }),
    z.strictObject({ op: z.literal('pattern'), pattern: expression }),
    z.strictObject({ op: z.literal('lookup'), table: jsonObject }),
    z.strictObject({ op: z.literal('text'), html: flag }),
  ])
  .meta({ id: 'Transform' });

const embedded = z
  .strictObject({
    css: expression,
    attribute: name.optional(),
    after: expression.optional(),
    format: z.enum(['json-ld', 'flight', 'devalue']).optional(),
  })
  .meta({ id: 'Embedded', description: 'JSON inside an HTML page.' });

const reader: z.ZodType<Reader> = z
  .strictObject({
    path: expression.optional(),
    key: flag,
    embedded: embedded.optional(),
    linked: name.optional(),
    column: z.union([z.string().max(MAX_EXPRESSION_LENGTH), z.int().min(0)]).optional(),
    label: name.optional(),
    before: expression.optional(),
    css: expression.optional(),
    named: expression.optional(),
    attribute: name.optional(),
    own: flag,
    except: expression.optional(),
    tooltip: flag,
    control: z.enum(['value', 'label']).optional(),
    nth: z.int().optional(),
    join: z.string().max(20).optional(),
    image: flag,
    header: name.optional(),
    cookie: name.optional(),
    all: flag,
    split: name.optional(),
    section: name.optional(),
    fields: z
      .record(
        name,
        z.lazy(() => field),
      )
      .optional(),
    transforms: z.array(transform).max(20).optional(),
    required: z.enum(['every', 'some']).optional(),
    among: z.int().min(1).optional(),
    single: flag,
    rivals: z
      .array(z.lazy(() => reader))
      .max(20)
      .optional(),
  })
  .meta({ id: 'Reader', description: 'Where one value is, seen from a row or from a whole page.' });

const field: z.ZodType<Field> = z
  .union([expression, reader])
  .meta({ id: 'Field', description: 'A string is a JSONPath if it starts with $, and a CSS selector otherwise.' });
const fields = z.record(name, field);

export const proposedReaderSchema: z.ZodType<ProposedReader> = z.strictObject({
  rows: expression.optional(),
  run: flag,
  embedded: embedded.optional(),
  fields: fields.optional(),
});

const condition = z
  .strictObject({
    field: name,
    is: z.enum(['equal', 'different', 'containing', 'at_least', 'at_most', 'filled']),
    value: template.optional(),
    ignoreCase: flag,
    isSought: flag,
  })
  .meta({ id: 'Condition' });

const rowsStep = {
  fields,
  locals: fields.optional(),
  where: z.array(condition).max(50).optional(),
  distinct: name.optional(),
  total: field.optional(),
  empty: field.optional(),
};

const numbering = z
  .strictObject({ parameter: expression.optional(), path: expression.optional(), start: z.int(), isOffset: flag })
  .meta({ id: 'Numbering' });

const byControls = { numbered: numbering.optional(), promises: flag, ending: field.optional() };

const paging = z
  .union([
    z.strictObject({
      var: variable,
      start: z.int(),
      step: z.int().optional(),
      until: expression.optional(),
      pastEnd: z.array(z.int().min(400).max(499)).max(10).optional(),
    }),
    z.strictObject({ var: variable, cursor: field, start: template.optional(), until: expression.optional() }),
    z.strictObject({ next: field, ...byControls }),
    z.strictObject({ submit: reader, form: expression.optional(), set: fields.optional(), ...byControls }),
  ])
  .meta({ id: 'Paging' });

const parameters = z.record(z.string(), z.union([template, z.array(template)])).meta({ id: 'Parameters' });

const presentValue = z.strictObject({
  field: name.optional(),
  action: z.int().min(0).optional(),
  as: template.optional(),
  read: z
    .lazy(() => step as z.ZodType<MapStep | SelectStep>)
    .refine(({ op }) => op === 'map' || op === 'select', 'must be a "map" or "select" step')
    .optional(),
});

const write = z
  .strictObject({
    form: expression.optional(),
    seen: z.record(z.string(), z.string().nullable()).optional(),
    omit: z.array(z.string()).optional(),
    fromPage: flag,
    reads: z.array(expression).max(50).optional(),
    steps: z.array(expression).max(50).optional(),
    edits: z.record(z.string(), presentValue).optional(),
    uploads: z
      .array(z.strictObject({ input: name, field: name.optional() }))
      .max(50)
      .optional(),
    namesRecord: flag,
  })
  .meta({
    id: 'Write',
    description: 'Marks the step of a write tool that changes the site, and each earlier step of its form.',
  });

const target = z
  .array(z.union([template, z.array(template).min(1)]))
  .min(1)
  .max(50)
  .meta({ id: 'Target', description: 'Ways to find one element, best first.' });

const download = z
  .strictObject({
    name: template.optional(),
    mediaType: name.optional(),
    isDisguised: flag,
    signIn: field.optional(),
    placeholder: name.optional(),
  })
  .meta({ id: 'Download', description: "Marks a recipe's last step, whose answer is a file." })
  .optional();

const when = template.optional();

const steps: z.ZodType<Step[]> = z.lazy(() => z.array(step).min(1).max(MAX_STEPS));

const step: z.ZodType<Step> = z
  .discriminatedUnion('op', [
    z.strictObject({
      op: z.literal('http'),
      method: z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']).optional(),
      url: template,
      query: parameters.optional(),
      headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a header's name"), template).optional(),
      json: json.optional(),
      form: parameters.optional(),
      multipart: parameters.optional(),
      charset: name.optional(),
      spaces: z.literal('%20').optional(),
      save: z.record(variable, field).optional(),
      optional: z.array(variable).optional(),
      when,
      paginate: paging.optional(),
      write: write.optional(),
      download,
    }),
    z.strictObject({
      op: z.literal('link'),
      as: variable,
      css: expression,
      caption: template.optional(),
      address: z.array(template).max(50).optional(),
      row: template.optional(),
    }),
    z.strictObject({
      op: z.literal('map'),
      path: expression,
      embedded: embedded.optional(),
      order: z.strictObject({ by: name.optional(), descending: flag }).optional(),
      ...rowsStep,
    }),
    z.strictObject({
      op: z.literal('select'),
      rows: expression.optional(),
      run: flag,
      hidden: expression.optional(),
      lines: z.boolean().optional(),
      ...rowsStep,
    }),
    z.strictObject({
      op: z.literal('lookup'),
      input: name,
      as: variable,
      choices: z.record(z.string(), z.string()),
      refresh: steps.optional(),
      fresh: z.boolean().optional(),
      search: z.enum(['equal', 'start', 'end', 'word', 'only']).optional(),
    }),
    z.strictObject({
      op: z.literal('each'),
      steps,
      concurrency: z.int().min(1).max(MAX_CONCURRENCY).optional(),
      most: z.int().min(1).optional(),
      listed: z.record(name, name).optional(),
    }),
    z.strictObject({
      op: z.literal('expect'),
      present: field.optional(),
      absent: field.optional(),
      samePath: flag,
      complete: flag,
      usual: z.array(expression).max(500).optional(),
      longest: z.int().min(0).optional(),
      provedRows: z.int().min(0).optional(),
      pages: z.strictObject({ as: variable, start: z.int(), step: z.int(), size: z.int().min(1), steps }).optional(),
      otherwise: z.enum(['recipe_failed', 'signed_out', 'not_found', 'invalid_input', 'site_unavailable']).optional(),
      what: z.string().max(MAX_EXPRESSION_LENGTH).optional(),
    }),
    z.strictObject({
      op: z.literal('goto'),
      url: template,
      query: parameters.optional(),
      charset: name.optional(),
      when,
    }),
    z.strictObject({ op: z.literal('click'), target, optional: z.boolean().optional(), double: flag, download, when }),
    z.strictObject({ op: z.literal('fill'), target, value: template, when }),
    z.strictObject({ op: z.literal('choose'), target, value: template, when }),
    z.strictObject({ op: z.literal('press'), key: name, download, when }),
    z.strictObject({ op: z.literal('scroll'), target: target.optional(), when }),
    z.strictObject({ op: z.literal('wait'), target: target.optional(), gone: flag, when }),
    z.strictObject({
      op: z.literal('read'),
      response: expression.optional(),
      paginate: z
        .strictObject({ next: reader.optional(), scroll: flag, grows: flag, windowed: flag, ...byControls })
        .optional(),
    }),
  ])
  .meta({ id: 'Step' });

export const recipeSchema: z.ZodType<Recipe> = z
  .strictObject({ strategy: z.enum(STRATEGIES), steps })
  .meta({ title: 'toolDrop recipe', description: 'The declarative program behind a tool.' });

const digests = z.string().max(MAX_EXPRESSION_LENGTH);
const someInputs = z.array(jsonObject).max(MAX_CHECKED_INPUTS);

const checks = z.strictObject({
  fields: z
    .record(
      name,
      z.strictObject({
        filled: flag,
        always: name.optional(),
        shapes: z.array(name).max(20).optional(),
        numbers: z.strictObject({ areWhole: z.boolean(), low: z.number(), typical: z.number() }).optional(),
        words: digests.optional(),
      }),
    )
    .optional(),
  inputs: z
    .record(
      name,
      z.strictObject({
        agrees: z.strictObject({ field: name, is: z.enum(['equal', 'containing']) }).optional(),
        contrast: z
          .strictObject({
            cases: z
              .array(z.strictObject({ input: jsonObject, rows: digests }))
              .min(2)
              .max(MAX_CHECKED_INPUTS),
            size: z.int().min(0),
          })
          .optional(),
      }),
    )
    .optional(),
  page: z.strictObject({ size: z.int().min(1), longer: someInputs }).optional(),
  empty: digests.optional(),
  closesPages: flag,
  keepsSearch: flag,
  tooQuickly: z.array(digests).optional(),
});

export const toolSchema: z.ZodType<ToolDefinition> = z.strictObject({
  title: z.string().min(1),
  summary: z.string(),
  authority: z.enum(['read', 'write']),
  isDestructive: flag,
  marksRecords: flag,
  postsSearch: flag,
  site: z.string(),
  origins: z.array(z.string()).min(1).max(100),
  unawaited: z.array(z.string()).max(100).optional(),
  inputSchema: jsonObject,
  outputSchema: jsonObject,
  recipe: recipeSchema,
  fallback: recipeSchema.optional(),
  examples: z.array(jsonObject),
  checks: checks.optional(),
  corrections: z
    .array(
      z.strictObject({
        input: jsonObject,
        rows: z.array(jsonObject).optional(),
        notRows: z.array(jsonObject).optional(),
      }),
    )
    .optional(),
});

export const toolFileSchema: z.ZodType<ToolFile> = z.strictObject({
  format: z.literal(1, 'must be 1: this version of toolDrop reads no other format'),
  droplet: z
    .string()
    .max(23)
    .regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, 'must be lower-case letters and digits, with single hyphens between them'),
  name: z.string().regex(/^[\w-]+$/, 'must be letters, digits, "_" and "-"'),
  tool: toolSchema,
});

/** The shape of a recipe. `parseRecipe` also checks what a schema cannot say. */
export function recipeJsonSchema(): JsonObject {
  return JSON.parse(JSON.stringify(z.toJSONSchema(recipeSchema))) as JsonObject;
}

import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { format, resolveConfig } from 'prettier';
import { describe, expect, it } from 'vitest';
import { parseRecipe, parseToolDefinition, parseToolFile, recipeJsonSchema } from '../index.js';
import { failureOf, SITE } from '../testing/fixtures.js';

const recipe = {
  strategy: 'http_replay',
  steps: [
    { op: 'http', method: 'GET', url: '{{site}}/api/session/token', save: { token: '$.token' } },
    {
      op: 'http',
      method: 'GET',
      url: '{{site}}/api/v1/orders',
      headers: { authorization: 'Bearer {{vars.token}}' },
      query: { status: '{{input.status}}', page: '{{loop.page}}' },
      paginate: { var: 'page', start: 1, until: '$.meta.hasNextPage == false' },
    },
    { op: 'map', path: '$.data[*]', fields: { id: '$.orderId', status: '$.fulfillment.status' } },
  ],
};
const tool = {
  title: 'List orders',
  summary: 'Orders by status.',
  authority: 'read',
  site: SITE,
  origins: [SITE],
  inputSchema: { type: 'object', properties: { status: { type: 'string' } } },
  outputSchema: { type: 'array' },
  recipe,
  examples: [{ status: 'open' }],
};
const get = { op: 'http', url: '{{site}}/' };
const select = (more: object) => ({ op: 'select', fields: { id: 'a' }, ...more });
const withField = (id: unknown) => select({ fields: { id } });

describe('parseRecipe', () => {
  it('gives a valid recipe back unchanged', () => {
    expect(JSON.stringify(parseRecipe(recipe))).toBe(JSON.stringify(recipe));
  });

  it.each<[object, string]>([
    [{ op: 'eval' }, 'steps[1].op: '],
    [{ op: 'http' }, 'steps[1].url: is missing'],
    [{ ...get, body: 'x' }, 'steps[1].body: is not a known property'],
    [{ ...get, query: { n: 1 } }, 'steps[1].query.n: expected string or array'],
    [{ ...get, headers: { 'a b': 'x' } }, "steps[1].headers['a b']: the name is not a header's name"],
    [{ ...get, headers: { a: 'x\ny' } }, 'steps[1].headers.a: the value has a line break'],
    [{ ...get, paginate: { var: 'p' } }, 'steps[1].paginate.start: is missing'],
    [{ ...get, paginate: { next: { csss: 'a' } } }, 'steps[1].paginate.next.csss: is not a known property'],
    [{ ...get, paginate: { var: 'p', start: 1, until: '$.a =' } }, 'steps[1].paginate.until: '],
    [
      { ...get, json: { a: ['{{vars.t}}'] }, save: { t: '$.t' } },
      'steps[1].json.a[0]: {{vars.t}} is not saved by an earlier',
    ],
    [
      { ...get, query: { p: '{{loop.q}}' }, paginate: { var: 'p', start: 1 } },
      'steps[1].query.p: {{loop.q}} is not this',
    ],
    [{ ...get, url: '{{row.url}}' }, 'steps[1].url: {{row.url}} can only be used inside "each"'],
    [{ ...get, json: {}, form: {} }, 'steps[1]: "json" and "form" cannot'],
    [{ ...get, charset: 'x' }, 'steps[1].charset: unknown charset'],
    [{ op: 'click', target: ['a'] }, 'steps[1].op: "click" needs the strategy browser_script'],
    [{ op: 'each', steps: [get] }, 'steps[1]: "each" needs'],
    [
      { op: 'lookup', input: 'a', as: 'a', choices: {}, refresh: [get, select({})] },
      'steps[1].refresh: must give rows',
    ],
    [withField('$.a['), 'steps[1].fields.id: "$.a[" is not a JSONPath'],
    [withField('a['), 'steps[1].fields.id: "a[" is not a CSS selector'],
    [withField({ path: '$', css: 'a' }), 'steps[1].fields.id: "path" and "css" cannot'],
    [withField({ named: '(?=a)' }), 'steps[1].fields.id.named: "(?=a)" is not an RE2 pattern'],
    [withField({ transforms: [{ op: 'case' }] }), 'steps[1].fields.id.transforms[0].to: is missing'],
    [withField({ transforms: [{ op: 'date', from: 'YYYY', to: 'iso' }] }), 'steps[1].fields.id.transforms[0]: "YYYY"'],
    [select({ where: [{ field: 'x', is: 'filled' }] }), 'steps[1].where[0].field: "x" is neither'],
    [select({ fields: JSON.parse('{"__proto__": "a"}') }), 'steps[1].fields: "__proto__"'],
  ])('names the fault in %j', (step, message) => {
    expect(failureOf(() => parseRecipe({ strategy: 'html_fetch', steps: [get, step] }))).toContain(
      `invalid_recipe: ${message}`,
    );
  });

  it('lets a browser script hold http steps, and each use the rows', () => {
    const each = { op: 'each', steps: [{ ...get, url: '{{row.id}}' }, select({})] };
    const steps = [
      { op: 'goto', url: '{{site}}' },
      { op: 'click', target: ["aria/It's"] },
      { op: 'read' },
      select({}),
      each,
    ];
    expect(parseRecipe({ strategy: 'browser_script', steps }).steps).toEqual(steps);
  });

  it('refuses what is too deep or too large', () => {
    const withJson = (json: unknown) =>
      failureOf(() => parseRecipe({ strategy: 'http_replay', steps: [{ ...get, json }] }));
    expect(withJson(JSON.parse('['.repeat(50_000) + ']'.repeat(50_000)))).toContain('nested more than 64');
    expect(withJson('x'.repeat(5_000_000))).toContain('larger than');
    expect(failureOf(() => parseRecipe(null))).toContain('must be a JSON object');
  });
});

describe('tools', () => {
  it.each<[object, string]>([
    [{ inputSchema: { type: 'object' } }, 'recipe.steps[1].query.status: {{input.status}} is not in inputSchema'],
    [{ origins: [`${SITE}/`] }, 'origins[0]: must be an origin'],
    [{ origins: ['https://other.example'] }, 'origins: must include the site'],
    [{ fallback: recipe }, 'fallback.strategy: must be "browser_script"'],
    [
      { recipe: { ...recipe, steps: [{ ...get, url: 'https://other.example/' }] } },
      'url: https://other.example is not in origins',
    ],
  ])('names the fault in a tool with %j', (change, message) => {
    expect(failureOf(() => parseToolDefinition({ ...tool, ...change }))).toContain(message);
  });

  const file = { format: 1, droplet: 'my-shop', name: 'list_orders', tool };

  it('reads a file however it was saved', () => {
    const text = `\ufeff${JSON.stringify(file, null, 2).replaceAll('\n', '\r\n')}`;
    const utf16 = () => Buffer.from(text, 'utf16le');
    for (const source of [file, text, Buffer.from(text), utf16(), utf16().swap16()])
      expect(parseToolFile(source)).toEqual(file);
  });

  it.each([
    ['{', 'not valid JSON'],
    [{ ...file, format: 2 }, 'format: must be 1'],
    [{ ...file, droplet: 'My_Shop' }, 'droplet: must be lower-case'],
    [{ ...file, name: 'x'.repeat(60) }, 'name: makes the tool'],
  ])('refuses file %#', (source, message) => expect(failureOf(() => parseToolFile(source))).toContain(message));
});

describe('what is published', () => {
  it('has a current JSON Schema', async () => {
    const filepath = 'schema/recipe.schema.json';
    const text = await format(JSON.stringify(recipeJsonSchema()), { ...(await resolveConfig(filepath)), filepath });
    await expect(text).toMatchFileSnapshot(`../../../../${filepath}`);
  });

  it('describes every property of a recipe', () => {
    const bare: string[] = [];
    JSON.stringify(recipeJsonSchema(), (key, value) => {
      if (key === 'properties')
        bare.push(...Object.keys(value).filter((name) => name !== 'op' && !value[name].description));
      return value;
    });
    expect(bare).toEqual([]);
  });

  it('has a JSON Schema that another validator can use', () => {
    const validate = new Ajv2020().compile(recipeJsonSchema());
    expect([validate(recipe), validate({ ...recipe, steps: [{ op: 'http' }] })]).toEqual([true, false]);
  });

  it('has only valid examples in the reference', () => {
    const blocks = [...readFileSync('docs/recipes.md', 'utf8').matchAll(/```json\n(.*?)```/gs)];
    expect(blocks.length).toBeGreaterThan(2);
    for (const [, text] of blocks) {
      const example = JSON.parse(text!);
      expect(('format' in example ? parseToolFile : parseRecipe)(example)).toEqual(example);
    }
  });
});

import { describe, expect, test } from 'vitest';
import { expectFailure, replay, Reply, ROW_SCHEMA, startEngine, startSite, toolAt } from './testing/site.js';
import { api, map, startTool } from './testing/small-tool.js';

test('a quoted number is taken for a number', async () => {
  const inputSchema = { type: 'object', properties: { q: { type: 'integer', minimum: 1 } } };
  const { call } = await startTool(() => [{ id: 7 }], { inputSchema });
  expect((await call({ q: '12' })).result).toEqual([{ id: 7 }]);
  await expectFailure(call({ q: '0' }), 'invalid_input', 'input.q must be >= 1');
  await expectFailure(call({ q: '12a' }), 'invalid_input', 'input.q must be integer');
});

test('bad input is named, and never reaches the site', async () => {
  const inputSchema = {
    type: 'object',
    properties: { q: { type: 'string', pattern: '^(a+)+$' } },
    required: ['q'],
    additionalProperties: false,
  };
  const { call, site } = await startTool(() => [], { inputSchema });
  await expectFailure(call({ q: 5 }), 'invalid_input', 'input.q must be string');
  await expectFailure(call(undefined), 'invalid_input', 'input.q is required');
  await expectFailure(call({ q: 'a', page: 1 }), 'invalid_input', 'input.page is not a known field');
  await expectFailure(call({ q: `${'a'.repeat(200)}!` }), 'invalid_input', 'input.q must match');
  await expectFailure(call([]), 'invalid_input', 'must be an object');
  await expectFailure(call({ q: 'a' }, { limit: 0 }), 'invalid_input', 'limit');
  await expectFailure(call({ q: 'a' }, { fields: ['price'] }), 'invalid_input', '"price"');
  expect(site.visits).toEqual([]);
});

test("rows have the schema's order and types, and only the fields asked for", async () => {
  const properties = { name: { type: 'string' }, id: { type: 'number' } };
  const { call } = await startTool((q) => [{ id: q === 'text' ? '1' : 1, name: 'Tea' }], {
    recipe: replay(api, { ...map, fields: { id: '$.id', name: '$.name' } }),
    outputSchema: { type: 'array', items: { type: 'object', properties, required: ['id', 'name'] } },
  });
  expect(JSON.stringify((await call({})).result)).toBe('[{"name":"Tea","id":1}]');
  expect((await call({}, { fields: ['id'] })).result).toEqual([{ id: 1 }]);
  await expectFailure(call({ q: 'text' }), 'recipe_failed', 'result[0].id must be number');
});

test('a single record is exactly one row', async () => {
  const { call } = await startTool((q) => [{ id: 1 }, { id: 2 }].slice(0, Number(q)), { outputSchema: ROW_SCHEMA });
  expect((await call({ q: '1' })).result).toEqual({ id: 1 });
  await expectFailure(call({ q: '0' }), 'not_found');
  await expectFailure(call({ q: '2' }, { limit: 1 }), 'recipe_failed', 'several');
});

test('a read is tried again after an outage, and a write is not', async () => {
  const flaky = () => {
    const answers = [new Reply(502), new Reply(429), [{ id: 1 }]];
    return () => answers.shift();
  };
  expect((await (await startTool(flaky())).call({})).meta.requests).toBe(3);
  const write = await startTool(flaky(), { authority: 'write' });
  await expectFailure(write.call({}), 'site_unavailable', '502');
  expect(write.site.visits).toHaveLength(1);
});

describe('a canary', () => {
  const examples = [{ q: 'gone' }, { q: 'tea' }];

  test('with rows lets an empty list or a 404 stand', async () => {
    const answers: Record<string, unknown> = { tea: [{ id: 1 }], missing: new Reply(404) };
    const { call, site } = await startTool((q) => answers[q!] ?? [], { examples });
    expect(await call({ q: 'none' })).toMatchObject({ result: [], meta: { requests: 4 } });
    await expectFailure(call({ q: 'missing' }), 'not_found');
    site.visits.length = 0;
    await call({ q: 'gone' });
    expect(site.visits.map(({ query }) => query.q)).toEqual(['gone', 'tea', 'gone']);
  });

  test.each([[[]], [new Reply(404)], [new Reply(400)]])('without rows fails the recipe', async (answer) => {
    const { call } = await startTool(() => answer, { examples });
    await expectFailure(call({ q: 'none' }), 'recipe_failed', 'known to have rows');
  });

  test('that meets an outage is an outage', async () => {
    const { call } = await startTool((q) => (q === 'none' ? [] : new Reply(503)), { examples });
    await expectFailure(call({ q: 'none' }), 'site_unavailable');
  });

  test("is not needed for the site's own empty state", async () => {
    const { call } = await startTool(() => ({ none: true }), {
      examples,
      recipe: replay(api, { ...map, empty: '$.none' }),
    });
    expect(await call({ q: 'none' })).toMatchObject({ result: [], meta: { requests: 1 } });
  });
});

describe('a 403', () => {
  const denied = () => new Reply(403);
  const examples = [{ q: 'a' }];
  const session = { cookies: [], values: {}, headers: {} };
  const toolOn = async (routes: Parameters<typeof startSite>[0]) => {
    const site = await startSite(routes);
    const tool = startEngine().load(toolAt(site, replay(api, map), { examples }));
    return (q: string, options = {}) => tool.call({ q }, { ...site.access, ...options });
  };

  test('for one input is a refusal, and no lapse of the session', async () => {
    const call = await toolOn({ '/api': ({ query }) => (query.q === 'a' ? [{ id: 1 }] : denied()) });
    for (const options of [{}, { session }]) await expectFailure(call('b', options), 'site_refused', 'for this input');
  });

  test('for the front page too is a refusal', async () => {
    await expectFailure((await toolOn({ '/api': denied, '/': denied }))('b'), 'site_refused', 'front page');
  });

  test("for the recipe's request alone may be mended by a heal", async () => {
    const call = await toolOn({ '/api': denied, '/': () => '<p>Welcome' });
    await expectFailure(call('b'), 'recipe_failed', /answered 403, access denied \(step 1\)$/);
    await expectFailure(call('b', { session }), 'signed_out');
  });
});

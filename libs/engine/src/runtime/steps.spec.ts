import { describe, expect, test } from 'vitest';
import type { HttpStep, JsonObject, LookupStep, MapStep, Step } from '#recipes';
import { expectFailure, redirect, replay, Reply, type Site, startEngine, startSite, toolAt } from './testing/site.js';
import type { RunOptions } from './types.js';

const search: HttpStep = { op: 'http', url: '{{site}}/', query: { q: '{{input.q}}' } };
const map: MapStep = { op: 'map', path: '$[*]', fields: { id: '$.id' } };
const run = (site: Site, steps: Step[], options: Partial<RunOptions> = {}) =>
  startEngine().run(replay(...steps), { ...site.access, input: { q: 'a "b" & c' }, ...options });

describe('http', () => {
  test.each([
    [401, 'signed_out', 'signed_out'],
    [403, 'recipe_failed', 'recipe_failed'],
    [404, 'not_found', 'recipe_failed'],
    [410, 'not_found', 'recipe_failed'],
    [400, 'invalid_input', 'recipe_failed'],
    [422, 'invalid_input', 'recipe_failed'],
    [405, 'recipe_failed', 'recipe_failed'],
    [429, 'site_unavailable', 'site_unavailable'],
    [503, 'site_unavailable', 'site_unavailable'],
  ])('%i is %s for a request with an input, and %s for a constant one', async (status, withInput, constant) => {
    const site = await startSite({ '/': () => new Reply(status, '{"message":"q is bad"}', { 'retry-after': '60' }) });
    const error = await expectFailure(run(site, [search]), withInput, `${site.origin}/ answered ${status}`);
    expect(error.message.includes('q is bad')).toBe(withInput === 'invalid_input');
    await expectFailure(run(site, [{ ...search, query: {} }]), constant);
    expect(site.visits).toHaveLength(2);
  });

  test('403 with a session is signed_out', async () => {
    const site = await startSite({ '/': () => new Reply(403) });
    await expectFailure(run(site, [search], { session: { cookies: [], values: {}, headers: {} } }), 'signed_out');
  });

  test('JSON, form and multipart bodies carry the input as text', async () => {
    const site = await startSite({ '/': () => [] });
    const body = { q: '{{input.q}}' };
    const post = { op: 'http', method: 'POST', url: '{{site}}/' } as const;
    await run(site, [
      { ...post, json: body },
      { ...post, form: body },
      { ...post, multipart: body },
    ]);
    const [json, ...forms] = site.visits.map(
      (visit) => new Response(visit.body, { headers: { 'content-type': visit.headers['content-type']! } }),
    );
    expect(await json!.json()).toEqual({ q: 'a "b" & c' });
    for (const form of forms) expect((await form.formData()).get('q')).toBe('a "b" & c');
  });

  test('GraphQL errors beside partial data are an error', async () => {
    const site = await startSite({ '/': () => ({ data: [{ id: 1 }], errors: [{ message: 'too deep' }] }) });
    const step: HttpStep = { op: 'http', method: 'POST', url: '{{site}}/', json: { query: '{ items }' } };
    const read = { ...map, path: '$.data[*]' };
    await expectFailure(run(site, [step, read]), 'recipe_failed', 'too deep');
    expect((await run(site, [search, read])).rows).toEqual([{ id: 1 }]);
  });

  test('a value to save must be there, unless it is optional, and `when` then skips a step', async () => {
    const site = await startSite({ '/': () => ({}) });
    const step = { ...search, save: { token: '$.token' } };
    await expectFailure(run(site, [step]), 'recipe_failed', 'save.token');
    const result = await run(site, [{ ...step, optional: ['token'] }, { ...search, when: '{{vars.token}}' }, map]);
    expect(result).toMatchObject({ rows: [], requests: 1 });
  });
});

test('expect names its own remedy, ahead of a missing value', async () => {
  const site = await startSite({ '/': () => redirect('/login'), '/login': () => '<input type=password>' });
  const step = { ...search, save: { token: '$.token' } };
  for (const check of [{ samePath: true }, { absent: '[type=password]' }, { present: '$.token' }]) {
    const steps: Step[] = [step, { op: 'expect', ...check, otherwise: 'signed_out', what: 'the list' }];
    await expectFailure(run(site, steps), 'signed_out', /^expected the list/);
  }
});

describe('lookup', () => {
  const lookup: LookupStep = {
    op: 'lookup',
    input: 'q',
    as: 'id',
    choices: { 'On hold': '1' },
    refresh: [
      { op: 'http', url: '{{site}}/labels' },
      { op: 'map', path: '$[*]', fields: { label: '$[0]', value: '$[1]' } },
    ],
  };

  async function startLookup() {
    const labels = [
      ['New', 2],
      ['Twin', 3],
      ['Twin', 4],
    ];
    const site = await startSite({ '/labels': () => labels, '/': ({ query }) => [{ id: Number(query.id) }] });
    const tool = startEngine().load(toolAt(site, replay(lookup, { ...search, query: { id: '{{vars.id}}' } }, map)));
    return (input: JsonObject, options = {}) => tool.call(input, { ...site.access, ...options });
  }

  test('a known label needs no request, whatever its case and spacing', async () => {
    const call = await startLookup();
    expect(await call({ q: ' on  HOLD' })).toMatchObject({ result: [{ id: 1 }], meta: { requests: 1 } });
  });

  test('a new label is learned once for each session', async () => {
    const call = await startLookup();
    const session = { cookies: [], values: {}, headers: {} };
    expect(await call({ q: 'New' }, { session })).toMatchObject({ result: [{ id: 2 }], meta: { requests: 2 } });
    expect((await call({ q: 'New' }, { session })).meta.requests).toBe(1);
    expect((await call({ q: 'New' })).meta.requests).toBe(2);
  });

  test('an unknown or ambiguous label is invalid_input', async () => {
    const call = await startLookup();
    await expectFailure(call({ q: '__proto__' }), 'invalid_input', '"On hold", "New"');
    await expectFailure(call({ q: 'Twin' }), 'invalid_input', 'ambiguous');
  });
});

describe('each', () => {
  const steps: Step[] = [
    search,
    { ...map, locals: { link: '$.link' } },
    {
      op: 'each',
      concurrency: 2,
      steps: [
        { op: 'http', url: '{{row.link}}' },
        { op: 'map', path: '$', fields: { name: '$.name' } },
      ],
    },
  ];
  const list = () => [1, 2, 3, 4].map((id) => ({ id, link: `/item?id=${id}` }));

  test('keeps the order when answers come out of it, two at a time', async () => {
    const held: (() => void)[] = [];
    const site = await startSite({
      '/': list,
      '/item': async ({ query }) => {
        if (query.id === '1') await new Promise<void>((resolve) => held.push(resolve));
        if (query.id === '4') held.pop()?.();
        return { name: `item ${query.id}` };
      },
    });
    expect((await run(site, steps)).rows).toEqual([1, 2, 3, 4].map((id) => ({ id, name: `item ${id}` })));
  });

  test('visits only the rows and fields that are wanted', async () => {
    const site = await startSite({ '/': list, '/item': () => ({ name: 'item' }) });
    expect(await run(site, steps, { limit: 2 })).toMatchObject({ requests: 3, hasMore: true });
    expect((await run(site, steps, { fields: ['id'] })).requests).toBe(1);
  });

  test('a detail that is missing or has no record fails the recipe', async () => {
    await expectFailure(run(await startSite({ '/': list }), steps), 'recipe_failed', '(step 3.1)');
    await expectFailure(run(await startSite({ '/': list, '/item': () => ({}) }), steps), 'recipe_failed', '0 records');
  });
});

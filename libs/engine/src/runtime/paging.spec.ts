import { describe, expect, test } from 'vitest';
import { type HttpStep, type MapStep, type Paging, parseRecipe, type Step } from '#recipes';
import type { EngineOptions } from './engine.js';
import { expectFailure, replay, Reply, type Site, startEngine, startSite } from './testing/site.js';
import type { RunOptions } from './types.js';

const IDS = [1, 2, 3, 4, 5, 6];
const map: MapStep = { op: 'map', path: '$.items[*]', fields: { id: '$.id' } };
const itemsOn = (page: number) => IDS.slice(2 * page - 2, 2 * page).map((id) => ({ id }));
const get = (paginate: Paging): HttpStep => ({
  op: 'http',
  url: '{{site}}/',
  query: 'var' in paginate ? { page: '{{loop.page}}' } : undefined,
  paginate,
});
const counter = get({ var: 'page', start: 1 });
const counterUntil = get({ var: 'page', start: 1, until: '$.more == false' });

/** Three pages of two rows, with every sign of the next page at once. */
function startList(pageFor = (asked: number) => asked) {
  return startSite({
    '/': ({ query }) => {
      const page = pageFor(Number(query.page ?? 1));
      const more = page < 3;
      const next = more ? `/?page=${page + 1}` : null;
      const body = { items: itemsOn(page), asked: query.page, more, next, cursor: more ? page + 1 : null, total: 6 };
      return new Reply(200, JSON.stringify(body), next ? { link: `<${next}>; rel="next"` } : {});
    },
  });
}

async function run(site: Site, steps: Step[], options: Partial<RunOptions> = {}, engine?: EngineOptions) {
  const result = await startEngine(engine).run(replay(...steps), { ...site.access, input: {}, ...options });
  return { ...result, ids: result.rows.map(({ id }) => id) };
}

test('a recipe with a token, a filter and pages runs as written', async () => {
  const recipe = parseRecipe(
    JSON.parse(`{
  "strategy": "http_replay",
  "steps": [
    { "op": "http", "method": "GET", "url": "{{site}}/api/session/token", "save": { "token": "$.token" } },
    {
      "op": "http", "method": "GET", "url": "{{site}}/api/v1/orders",
      "headers": { "authorization": "Bearer {{vars.token}}" },
      "query": { "status": "{{input.status}}", "page": "{{loop.page}}" },
      "paginate": { "var": "page", "start": 1, "until": "$.meta.hasNextPage == false" }
    },
    { "op": "map", "path": "$.data[*]", "fields": { "id": "$.orderId", "status": "$.fulfillment.status" } }
  ]
}`),
  );
  const site = await startSite({
    '/api/session/token': () => ({ token: 't0' }),
    '/api/v1/orders': ({ headers, query: { page, status } }) =>
      headers.authorization === 'Bearer t0'
        ? { data: [{ orderId: `A${page}`, fulfillment: { status } }], meta: { hasNextPage: page === '1' } }
        : new Reply(401),
  });
  expect(await startEngine().run(recipe, { ...site.access, input: { status: 'on hold & late' } })).toMatchObject({
    rows: ['A1', 'A2'].map((id) => ({ id, status: 'on hold & late' })),
    requests: 3,
    hasMore: false,
  });
});

describe.each([
  ['a counter', counter, 4],
  ['a counter with until', counterUntil, 3],
  ['a cursor', get({ var: 'page', cursor: '$.cursor' }), 3],
  ['a next address', get({ next: '$.next' }), 3],
  ['a Link header', get({ next: { header: 'link' } }), 3],
])('%s', (_, step, requests) => {
  test('reads every page', async () => {
    expect(await run(await startList(), [step, { ...map, total: '$.total' }])).toMatchObject({ ids: IDS, requests });
  });

  test.each([1, 2, 3, 5, 6, 7])('with limit %i tells truly whether there is more', async (limit) => {
    const result = await run(await startList(), [step, { ...map, total: '$.total' }], { limit });
    expect(result).toMatchObject({ ids: IDS.slice(0, limit), hasMore: limit < 6 });
    expect(result.requests).toBeLessThanOrEqual(Math.floor(limit / 2) + 1);
  });

  test('reaches the limit of pages, and fails past it', async () => {
    const site = await startList();
    expect((await run(site, [step, map], {}, { limits: { pages: 3 } })).ids).toEqual(IDS);
    await expectFailure(run(site, [step, map], {}, { limits: { pages: 2 } }), 'limit_exceeded', '2 pages');
  });
});

test('a form is sent as a browser would, and a link is followed until it leads to its own page', async () => {
  const site = await startSite({
    '/': ({ body, query }) => {
      const page = Number(new URLSearchParams(body).get('to') ?? query.page ?? 1);
      return `<ul>${itemsOn(page)
        .map(({ id }) => `<li>${id}`)
        .join('')}</ul><a href="?page=${Math.min(page + 1, 3)}">Next</a>
        <form method=post><input type=hidden name=to value=${page + 1}><button ${page === 3 ? 'disabled' : ''}>Next`;
    },
  });
  const select: Step = { op: 'select', rows: 'li', fields: { id: { transforms: [{ op: 'number' }] } } };
  expect((await run(site, [get({ submit: { css: 'button' } }), select])).ids).toEqual(IDS);
  expect(site.visits.map(({ method }) => method)).toEqual(['GET', 'POST', 'POST']);
  expect((await run(site, [get({ next: { css: 'a', attribute: 'href' } }), select])).ids).toEqual(IDS);
});

test.each([
  ['its last', (page: number) => Math.min(page, 3)],
  ['its first', (page: number) => (page > 3 ? 1 : page)],
])('a counter ends when the site answers with %s page again', async (_, pageFor) => {
  expect((await run(await startList(pageFor), [counter, map])).ids).toEqual(IDS);
});

test('pages that do not advance are an error', async () => {
  const stuck = await startList(() => 1);
  for (const step of [counterUntil, get({ var: 'page', cursor: '$.cursor' })]) {
    await expectFailure(run(stuck, [step, map]), 'recipe_failed', /^the pages do not advance.* \(step 1\)$/);
  }
  await expectFailure(run(await startList(), [{ ...counter, query: {} }, map]), 'recipe_failed', 'do not advance');
});

describe.each([
  ['a next address', get({ next: '$.next' })],
  ['a cursor', get({ var: 'page', cursor: '$.cursor' })],
])('%s on empty pages', (_, step) => {
  const startWith = (itemsAt: (page: number) => unknown[], last = Infinity) =>
    startSite({
      '/': ({ query }) => {
        const page = Number(query.page ?? 1);
        return { items: itemsAt(page), total: 6, ...(page < last && { next: `/?page=${page + 1}`, cursor: page + 1 }) };
      },
    });

  test('soon fails if it never ends, unless the stated total was read', async () => {
    const site = await startWith(itemsOn);
    await expectFailure(run(site, [step, map]), 'limit_exceeded', '20 empty pages');
    expect(site.visits.length).toBeLessThan(30);
    const whole = await run(site, [step, { ...map, total: '$.total' }]);
    expect(whole).toMatchObject({ ids: IDS, hasMore: false });
    expect(whole.requests).toBeLessThan(10);
  });

  test('is followed to the rows after them', async () => {
    const site = await startWith((page) => (page % 15 === 1 ? itemsOn(Math.ceil(page / 15)) : []), 31);
    expect((await run(site, [step, { ...map, total: '$.total' }])).ids).toEqual(IDS);
  });
});

test('more pages without a cursor is an error', async () => {
  const step = get({ var: 'page', cursor: '$.renamed', until: '$.more == false' });
  await expectFailure(run(await startList(), [step, map]), 'recipe_failed', 'no cursor');
});

test('a later page that is missing fails the list', async () => {
  const site = await startSite({ '/': ({ query }) => (query.page === '1' ? { items: itemsOn(1) } : new Reply(404)) });
  const step = { ...counter, query: { page: '{{loop.page}}', q: '{{input.q}}' } };
  await expectFailure(run(site, [step, map], { input: { q: 'a' } }), 'recipe_failed', '404');
});

test('what a page saves is in the next request', async () => {
  const site = await startList();
  const first: HttpStep = { op: 'http', url: '{{site}}/?page=0', save: { last: '$.asked' } };
  await run(site, [first, { ...counterUntil, save: first.save, headers: { 'x-last': '{{vars.last}}' } }, map]);
  expect(site.visits.slice(1).map(({ headers }) => headers['x-last'])).toEqual(['0', '1', '2']);
});

test('each reading step sees every page, and a limit cuts the joined rows', async () => {
  const site = await startList();
  const steps = [counterUntil, map, { op: 'map', path: '$', fields: { id: '$.asked' } } as const];
  expect((await run(site, steps)).ids).toEqual([...IDS, '1', '2', '3']);
  expect(await run(site, steps, { limit: 7 })).toMatchObject({ ids: [...IDS, '1'], hasMore: true });
});

test('a recorded run keeps its pages and exchanges, and maxPages stops it quietly', async () => {
  const result = await run(await startList(), [counter], { record: true, maxPages: 2 });
  expect(result.pages.map(({ json }) => json)).toMatchObject([{ asked: '1' }, { asked: '2' }]);
  expect(result).toMatchObject({ hasMore: true, exchanges: [{ status: 200 }, { status: 200 }] });
});

test('too many rows or bytes are an error, unless the caller wants fewer', async () => {
  const site = await startList();
  await expectFailure(run(site, [counter, map], {}, { limits: { rows: 5 } }), 'limit_exceeded', '5 rows');
  expect((await run(site, [counter, map], { limit: 5 }, { limits: { rows: 5 } })).ids).toHaveLength(5);
  await expectFailure(run(site, [counter, map], {}, { limits: { runBytes: 200 } }), 'limit_exceeded', '200 bytes');
});

test('a site that never answers is a timeout', async () => {
  const site = await startSite({ '/': () => undefined });
  await expectFailure(run(site, [counter, map], {}, { limits: { callMs: 50 } }), 'timeout', '0.05 s');
});

test('a total spares the empty page only when a short page bears it out', async () => {
  const startWith = (ids: number[], total: number) =>
    startSite({ '/': ({ query }) => ({ items: itemsOn(+query.page!).filter(({ id }) => ids.includes(id)), total }) });
  const steps = [counter, { ...map, total: '$.total' }];
  expect(await run(await startWith([1, 2, 3], 3), steps)).toMatchObject({ ids: [1, 2, 3], requests: 2 });
  await expectFailure(run(await startWith(IDS, 4), steps), 'recipe_failed', /total of 4 rows, but 6/);
  await expectFailure(run(await startWith(IDS, 2), steps), 'recipe_failed', /total of 2 rows, but 6/);
});

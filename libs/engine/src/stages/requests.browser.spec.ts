import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { Reply, type Visit } from '../runtime/testing/site.js';
import { atBed, build, byBed, expectEveryBed } from './testing/building.js';
import { app, inBed, page, pageOf, plants, priced } from './testing/nursery.js';

const json = (body: string, headers = {}) => new Reply(200, body, { 'content-type': 'application/json', ...headers });
const get = (query: string, options = '{}') => `await fetch('/api?' + new URLSearchParams(${query}), ${options})`;

function batch(bed: string, after?: string | null) {
  const start = inBed(bed).findIndex(({ id }) => `c${id}x` === after) + 1;
  const rows = inBed(bed).slice(start, start + 5);
  return { rows, next: start + 5 < inBed(bed).length ? `c${rows.at(-1)!.id}x` : null };
}

test('page numbers, a guard line before the JSON, and the time in the request', async () => {
  const load = `async (bed, page = 1) => {
    const { items, pages } = JSON.parse((await (${get('{ bed, page, _: Date.now() }')}).text()).slice(5));
    return { rows: items, next: page < pages && page + 1 };
  }`;
  const api = ({ query }: Visit) =>
    json(
      `)]}'\n${JSON.stringify({ items: pageOf(inBed(query.bed), query.page), page: Number(query.page), pages: Math.ceil(inBed(query.bed).length / 5) })}`,
    );
  const built = await build({ '/': () => app(load), '/api': api }, byBed);
  expect(built.tool.recipe.steps).toContainEqual(
    expect.objectContaining({
      query: { bed: '{{vars.bed}}', page: '{{loop.page}}', _: '{{now.millis}}' },
      paginate: { var: 'page', start: 1, until: '$.page >= $.pages' },
    }),
  );
  await expectEveryBed(built);
});

test("JSON under a form's content type, in a recording that waits for something to be gone", async () => {
  const load = `async (bed) => {
    const body = JSON.stringify({ params: 'bed=' + encodeURIComponent(bed) + '&index=plants' });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    return { rows: await (await fetch('/api', { method: 'POST', headers, body })).json() };
  }`;
  const api = ({ body }: Visit) => inBed(new URLSearchParams(JSON.parse(body).params).get('bed')!);
  const steps = [...byBed.steps, { type: 'waitForElement', selectors: ['.spinner'], count: 0 }];
  const built = await build({ '/': () => app(load), '/api': api }, { ...byBed, steps });
  expect(built.strategy).toBe('http_replay');
  await expectEveryBed(built);
});

test('a GraphQL cursor, where a failure has status 200', async () => {
  let isFailing = false;
  const load = `async (bed, after = null) => {
    const body = JSON.stringify({ query: 'query Stock { stock }', variables: { bed, after } });
    const { data } = await (await fetch('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body })).json();
    return { rows: data.stock.nodes, next: data.stock.pageInfo.endCursor };
  }`;
  const graphql = ({ body }: Visit) => {
    const { bed, after } = JSON.parse(body).variables;
    const { rows, next } = batch(bed, after);
    return isFailing
      ? { data: { stock: { nodes: [] } }, errors: [{ message: 'overloaded' }] }
      : { data: { stock: { nodes: rows, pageInfo: { endCursor: next } } } };
  };
  const built = await build({ '/': () => app(load), '/graphql': graphql }, atBed);
  expect(built.strategy).toBe('http_replay');
  await expectEveryBed(built);
  isFailing = true;
  await expect(built.call({ bed: 'Pond' })).rejects.toThrow('overloaded');
});

test("a signed-in user's key is read from the page at each call, whatever it is called", async () => {
  let key = 'q7Zk20xPa91LmB4c';
  const session = { cookies: [], values: {}, headers: { 'x-user': 'ann' } };
  const rows = priced(inBed('Shade'));
  const home = () =>
    page(`<ul id="rows"></ul><script>window.mine = "${key}"; fetch('/api?klucz=' + mine).then((r) => r.json())
      .then((all) => rows.innerHTML = all.map((p) => '<li><b>' + p.name + '</b> <i>' + p.price + '</i>').join(''))</script>`);
  const sessions = { current: () => Promise.resolve(session), renew: () => Promise.resolve(session) };
  const built = await build(
    {
      '/': ({ headers }) => (headers['x-user'] ? home() : new Reply(401)),
      '/api': ({ query }) => (query.klucz === key ? rows : new Reply(403)),
    },
    { sample: rows.slice(0, 2), steps: [], sessions },
  );
  expect(built.strategy).toBe('http_replay');
  expect(JSON.stringify(built.tool)).not.toContain(key);
  key = 'another0Key1For2Her';
  await built.expectRows({}, rows);
});

test('offsets behind an endless scroll', async () => {
  const load = `async (bed, offset = 0) => {
    const rows = await (${get('{ bed, offset }')}).json();
    return { rows, next: rows.length === 5 && offset + 5 };
  }`;
  const api = ({ query }: Visit) =>
    json(JSON.stringify(inBed(query.bed).slice(Number(query.offset), Number(query.offset) + 5)));
  const built = await build({ '/': () => app(load, 'scroll'), '/api': api }, byBed);
  expect(built.strategy).toBe('http_replay');
  await expectEveryBed(built);
});

test('a Link header, with rows in another order each time', async () => {
  const load = `async (bed, url = '/api?' + new URLSearchParams({ bed })) => {
    const reply = await fetch(url);
    return { rows: await reply.json(), next: /<(.*)>/.exec(reply.headers.get('link'))?.[1] };
  }`;
  let turn = 0;
  const api = ({ query }: Visit) => {
    const { rows, next } = batch(query.bed!, query.after);
    const link = next && { link: `</api?${new URLSearchParams({ bed: query.bed!, after: next })}>; rel="next"` };
    return json(JSON.stringify(turn++ % 2 ? rows.toReversed() : rows), link ?? {});
  };
  const built = await build({ '/': () => app(load), '/api': api }, byBed);
  expect(built.strategy).toBe('http_replay');
  await expectEveryBed(built);
});

test('a steady list that the page puts in an order of its own stays in the browser', async () => {
  const load = `async (bed) => {
    const rows = await (${get('{ bed }')}).json();
    return { rows: [...rows.slice(1), ...rows.slice(0, 1)] };
  }`;
  const api = ({ query }: Visit) => json(JSON.stringify(inBed(query.bed)));
  const built = await build({ '/': () => app(load), '/api': api }, atBed);
  expect(built.strategy).toBe('browser_script');
  expect(built.report.rejections).toMatchObject([{ reason: "its rows are not in the page's order" }]);
});

test('a token that the page hands out and each answer replaces', async () => {
  const valid = new Set<string>();
  const issue = () => [...valid.add(randomUUID())].at(-1)!;
  const load = `async (bed, after = '') => {
    window.token ??= document.querySelector('meta[name=csrf]').content;
    const answer = await (${get('{ bed, after }', "{ headers: { 'x-csrf': window.token } }")}).json();
    window.token = answer.token;
    return answer;
  }`;
  const api = ({ query, headers }: Visit) =>
    valid.delete(headers['x-csrf'] as string) ? { ...batch(query.bed!, query.after), token: issue() } : new Reply(403);
  const built = await build(
    { '/': () => app(load, 'button', `<meta name="csrf" content="${issue()}">`), '/api': api },
    byBed,
  );
  expect(built.strategy).toBe('http_replay');
  await expectEveryBed(built);
});

test('first rows embedded in the page, and the rest behind "Load more"', async () => {
  const load = `async (bed, after) => (after ? (${get('{ bed, after }')}).json() : JSON.parse(document.getElementById('state').textContent))`;
  const embedded = (bed = '') => `<script id="state" type="application/json">${JSON.stringify(batch(bed))}</script>`;
  const built = await build(
    {
      '/': ({ query }) => app(load, 'append', embedded(query.bed)),
      '/api': ({ query }) => batch(query.bed!, query.after),
    },
    atBed,
  );
  expect(built.strategy).toBe('http_replay');
  await expectEveryBed(built);
});

test('a request that only the page can sign stays in the browser', async () => {
  const used = new Set<string>();
  const load = `async (bed, after = '') => (${get('{ bed, after, once: Math.random() }')}).json()`;
  const api = ({ query: { bed, after, once } }: Visit) =>
    once && !used.has(once) && used.add(once) ? batch(bed!, after) : new Reply(403);
  const built = await build({ '/': () => app(load), '/api': api }, byBed);
  expect(built.strategy).toBe('browser_script');
  expect(built.report.rejections[0]).toMatchObject({ strategy: 'http_replay', reason: expect.stringContaining('403') });
  await expectEveryBed(built, ['Border', 'Orchard']);
});

test('a filter that the page applies by itself, and ids past 2^53', async () => {
  const tag = (id: number) => String(2n ** 60n + BigInt(id));
  const all = `[${plants.map(({ id, name, bed, price }) => `{"tag":${tag(id)},"name":"${name}","bed":"${bed}","price":${price}}`)}]`;
  const load = `async (bed) => ({ rows: (await (await fetch('/api')).json()).filter((row) => row.bed === bed) })`;
  const rowsOf = (bed: string) => inBed(bed).map(({ id, name }) => ({ tag: tag(id), name }));
  const built = await build(
    { '/': () => app(load), '/api': () => json(all) },
    { ...atBed, sample: rowsOf('Shade').slice(0, 2) },
  );
  expect(built.strategy).toBe('http_replay');
  await built.expectRows({ bed: 'Herbs & Roots' }, rowsOf('Herbs & Roots'));
});

test('a cURL command for a request that no page makes', async () => {
  const traffic = [
    {
      kind: 'data' as const,
      method: 'GET',
      url: '/api?bed=Shade&page=1',
      requestHeaders: {},
      sentAt: 0,
      status: 0,
      responseHeaders: {},
      body: '',
    },
  ];
  const built = await build(
    {
      '/': () => page('<p>Closed for the winter.</p>'),
      '/api': ({ query }) => ({ items: priced(pageOf(inBed(query.bed), query.page)) }),
    },
    { ...byBed, steps: undefined, traffic },
  );
  expect(built.report.unproved.join()).toContain('compared with the sample alone');
  await expectEveryBed(built);
});

test('an offset moves by the page size, though no list at the build filled a page', async () => {
  let stock = (bed?: string) => inBed(bed);
  const traffic = [
    {
      kind: 'data' as const,
      method: 'GET',
      url: '/api?bed=Shade&offset=0&limit=20',
      requestHeaders: {},
      sentAt: 0,
      status: 0,
      responseHeaders: {},
      body: '',
    },
  ];
  const api = ({ query }: Visit) => ({
    items: priced(stock(query.bed).slice(Number(query.offset), Number(query.offset) + 20)),
  });
  const built = await build(
    { '/': () => page('<p>Closed.</p>'), '/api': api },
    { ...byBed, steps: undefined, traffic },
  );
  stock = (bed) => (bed === 'Border' ? plants : inBed(bed));
  await built.expectRows({ bed: 'Border' }, priced(plants));
});

test('a page that draws a while after its data has come still has a browser recipe', async () => {
  const load = `async (bed) => {
    const answer = await (${get('{ bed }')}).json();
    await new Promise((done) => setTimeout(done, 350));
    return answer;
  }`;
  const built = await build({ '/': () => app(load), '/api': ({ query }) => ({ rows: inBed(query.bed) }) }, byBed);
  expect([built.strategy, built.tool.fallback?.strategy]).toEqual(['http_replay', 'browser_script']);
  await expectEveryBed(built);
});

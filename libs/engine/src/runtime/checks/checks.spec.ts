import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { parseToolDefinition, type HttpStep, type Step, type ToolDefinition } from '#recipes';
import { each, nextLink, page, pageOf, table, type Plant } from '../../stages/testing/nursery.js';
import { Engine } from '../engine.js';
import { testTool } from '../../heal/examine.js';
import { ofBed, startGarden, type Draw } from '../../heal/testing/garden.js';
import type { Session } from '../../net/types.js';
import { withSession } from '../../session/with-session.js';
import { expectFailure, Reply } from '../testing/site.js';
import { shapeOf } from './shape.js';

const engine = new Engine();
afterAll(() => engine.close());

const ALPINE = { bed: 'Alpine' };
const fetchBed: HttpStep = { op: 'http', url: '{{site}}/', query: { bed: '{{input.bed}}' } };
const mapOf = (...names: string[]): Step => ({
  op: 'map',
  path: '$.rows[*]',
  fields: Object.fromEntries(names.map((name) => [name, `$.${name}`])),
});
const dated = (plant: Plant) => ({ ...plant, sown: `2031-03-${10 + (plant.id % 19)}` });
const api =
  (change: (plant: Plant) => object = () => ({}), filter = 'bed'): Draw =>
  ({ query }, stock) => ({ rows: ofBed(stock, query[filter]).map((plant) => ({ ...dated(plant), ...change(plant) })) });

describe('a result', () => {
  const start = (...names: string[]) => startGarden(engine, api(), [fetchBed, mapOf(...names)]);

  test('costs one request while it is like those before', async () => {
    const { call, tool } = await start('name', 'price', 'sown');
    expect(parseToolDefinition(tool)).toEqual(tool);
    expect((await call(ALPINE)).meta.requests).toBe(1);
  });

  test.each<[string, Draw, RegExp]>([
    ['a field that is gone', api(() => ({ sown: undefined })), /"sown" is empty/],
    ['another date format', api(() => ({ sown: '12/03/2031' })), /"sown" has values of another form/],
    ['cents', api(({ price }) => ({ price: Math.round(price * 100) })), /"price" has numbers in another unit/],
    ['a filter that is ignored', api(undefined, 'area'), /same rows whatever the input "bed"/],
  ])('fails for %s', async (_, draw, message) => {
    const { call, state } = await start('name', 'price', 'sown');
    await call(ALPINE);
    state.draw = draw;
    await expectFailure(call(ALPINE), 'recipe_failed', message);
    await expectFailure(call(ALPINE, 2), 'recipe_failed', message);
  });

  test('fails if its rows stop agreeing with the input, though the first ones do', async () => {
    const { call, state } = await start('name', 'bed');
    state.draw = api(undefined, 'area');
    await expectFailure(call({ bed: 'Shade' }), 'recipe_failed', /"bed" does not agree/);
  });

  test('fails if a search is ignored, though an example is in every row anyway', async () => {
    const search =
      (name: string): Draw =>
      ({ query }, stock) => ({
        rows: stock.filter((plant) => /e/i.test(plant.name) && plant.name.includes(query[name] ?? '')),
      });
    const examples = [{ bed: 'Fern' }, { bed: 'e' }];
    const { call, state } = await startGarden(engine, search('bed'), [fetchBed, mapOf('name')], { examples });
    state.draw = search('word');
    await expectFailure(call({ bed: 'Rose' }), 'recipe_failed', /"name" does not agree/);
  });

  test('fails if a fixed filter is ignored', async () => {
    const steps = [{ ...fetchBed, query: { bed: 'Pond' } }, mapOf('name', 'bed')];
    const { call, state } = await startGarden(engine, api(), steps, {
      inputSchema: { type: 'object' },
      examples: [{}],
    });
    state.draw = api(undefined, 'area');
    await expectFailure(call({}), 'recipe_failed', /"bed" is not "Pond"/);
  });

  test('stands if it is odd and the examples are not, and is doubted only once', async () => {
    const { call, state } = await start('name', 'price', 'sown');
    state.draw = api(({ bed }) => (bed === 'Alpine' ? { sown: null, price: 90_000 } : {}));
    expect(await call(ALPINE)).toMatchObject({ result: { length: 11 }, meta: { requests: 5 } });
    expect((await call(ALPINE)).meta.requests).toBe(1);
  });

  test('stands whatever rows come, go or change their price', async () => {
    const { call, state } = await start('name', 'price', 'sown');
    const first = state.stock;
    const changes = fc.record({
      kept: fc.subarray(first, { minLength: 35 }),
      factor: fc.integer({ min: 1, max: 9 }),
      added: fc.nat(30),
    });
    const property = fc.asyncProperty(changes, async ({ kept, factor, added }) => {
      const fresh = first.slice(0, added).map((plant) => ({ ...plant, name: `New ${plant.name} no. ${plant.id}` }));
      state.stock = [...fresh, ...kept.map((plant) => ({ ...plant, price: plant.price * factor }))];
      for (const bed of ['Alpine', 'Border'])
        expect((await call({ bed })).result).toHaveLength(ofBed(state.stock, bed).length);
    });
    await fc.assert(property, { seed: 5, numRuns: 25 });
  });
});

test('nothing is believed once the examples have gone, while a recent input has its rows', async () => {
  const { call, state } = await startGarden(engine, api(), [fetchBed, mapOf('name')]);
  state.stock = ofBed(state.stock, 'Alpine');
  await expectFailure(call({ bed: 'Orchard' }), 'recipe_failed', /has none either/);
  await call(ALPINE);
  expect((await call({ bed: 'Orchard' })).result).toEqual([]);
  state.draw = ({ query }) => (query.bed === 'Alpine' ? new Reply(422, 'No Alpine') : { rows: [] });
  await expectFailure(call({ bed: 'Orchard' }), 'recipe_failed', /has none either$/);
});

describe('a list that ends before its stated total', () => {
  const counted =
    (cap: number, pager = nextLink): Draw =>
    ({ query }, stock) => {
      const all = ofBed(stock, query.bed);
      const shown = all.slice(0, cap);
      const link = pager(query, Number(query.page || 1) * 5 < shown.length);
      return page(`<p id="count">${all.length}</p>${table(pageOf(shown, query.page))}${link}`);
    };
  const steps: Step[] = [
    { ...fetchBed, paginate: { next: { css: 'a', named: '^Next$' } } },
    { op: 'select', rows: 'tbody tr', fields: { name: { column: 'Plant' } }, total: '#count' },
  ];

  test("is past the site's own limit if its last page is full and leads nowhere", async () => {
    const { call, state, tool, context } = await startGarden(engine, counted(Infinity), steps);
    state.draw = counted(10);
    expect(await testTool(tool, context)).toMatchObject({ passed: true });
    await expectFailure(call(ALPINE), 'limit_exceeded', /total of 11 rows, but shows only 10/);
    expect(await call(ALPINE, 10)).toMatchObject({ result: { length: 10 }, meta: { hasMore: true } });
  });

  const renamedLater: typeof nextLink = (query, hasMore) =>
    nextLink(query, hasMore).replace('Next', query.page ? 'Next page' : 'Next');
  test.each<[string, Draw, Partial<ToolDefinition>]>([
    ['a way on is shown', counted(Infinity, renamedLater), {}],
    ['only one page was read', counted(5), {}],
    ['no example is whole either', counted(10), { examples: [{ bed: 'Border' }] }],
  ])("is the recipe's fault if %s", async (_, draw, changes) => {
    const { call, state } = await startGarden(engine, counted(Infinity), steps, changes);
    state.draw = draw;
    await expectFailure(call(ALPINE), 'recipe_failed', /total of 11 rows/);
  });
});

describe('a field that is found by position', () => {
  const grid =
    (cells: (plant: Plant) => string[]): Draw =>
    ({ query }, stock) =>
      page(
        each(ofBed(stock, query.bed), (plant) => `<div>${each(cells(plant), (cell) => `<span>${cell}</span>`)}</div>`),
      );
  const grower = ({ id }: Plant) => ['Ada Quill', 'Ivo Marsh', 'Wen Harrow'][id % 3]!;
  const fields = { name: { css: 'span:nth-of-type(1)', among: 2 }, grower: 'span:nth-of-type(2)' };

  test.each<[string, (plant: Plant) => string[], RegExp]>([
    ['two columns change places', (plant) => [grower(plant), plant.name], /values of another column/],
    ['a column comes between', (plant) => [plant.name, 'Hardy', grower(plant)], /position among 2, but there are 3/],
    ['another column takes its place', (plant) => [plant.name, 'Hardy'], /"grower" has the values of another/],
  ])('fails when %s', async (_, cells, message) => {
    const before = grid((plant) => [plant.name, grower(plant)]);
    const { call, state } = await startGarden(engine, before, [fetchBed, { op: 'select', rows: 'main > div', fields }]);
    expect((await call(ALPINE)).result).toHaveLength(11);
    state.draw = grid(cells);
    await expectFailure(call(ALPINE), 'recipe_failed', message);
  });
});

describe('a list that ends early', () => {
  const linked =
    (pager: (query: Record<string, string>, hasMore: boolean) => string): Draw =>
    ({ query }, stock) => {
      const all = ofBed(stock, query.bed);
      return page(table(pageOf(all, query.page)) + pager(query, Number(query.page || 1) * 5 < all.length));
    };
  const linkSteps: Step[] = [
    { ...fetchBed, paginate: { next: { css: 'a', named: '^Next$' } } },
    { op: 'expect', complete: true },
    { op: 'select', rows: 'tbody tr', fields: { name: { column: 'Plant' } } },
  ];

  test.each<[string, string, RegExp]>([
    ['other links', '<nav><b>1</b> <a href="?p=2">2</a></nav>', /the control "2"/],
    ['an endless scroll', '', /ends after 5 rows/],
  ])('fails when its next link has given way to %s', async (_, pager, message) => {
    const { call, state } = await startGarden(engine, linked(nextLink), linkSteps);
    state.draw = linked(() => pager);
    await expectFailure(call(ALPINE), 'recipe_failed', message);
  });

  test('stands when it has exactly one full page', async () => {
    const { call, state } = await startGarden(engine, linked(nextLink), linkSteps);
    state.stock = state.stock.slice(0, -6);
    expect((await call(ALPINE)).result).toHaveLength(5);
  });

  test('stands when its one page links on to the same rows again', async () => {
    const { call, state } = await startGarden(engine, linked(nextLink), linkSteps);
    state.draw = ({ query }, stock) => page(table(ofBed(stock, query.bed)) + nextLink(query, true));
    expect((await call({ bed: 'Shade' })).result).toHaveLength(3);
  });

  const sliced =
    (size: number, more: object = {}): Draw =>
    ({ query }, stock) => {
      const start = query.page ? (Number(query.page) - 1) * size : Number(query.skip ?? 0);
      return { rows: ofBed(stock, query.bed).slice(start, start + size), ...more };
    };
  const counted = (name: string, paginate: HttpStep['paginate']): Step[] => [
    { ...fetchBed, query: { bed: '{{input.bed}}', [name]: '{{loop.at}}' }, paginate },
    { op: 'expect', complete: true },
    mapOf('name'),
  ];

  test.each<[string, Step[]]>([
    ['an offset', counted('skip', { var: 'at', start: 0, step: 8 })],
    ['a short page as the last', counted('page', { var: 'at', start: 1, until: '$.rows.length < 8' })],
  ])('fails when pages shrink under %s', async (_, steps) => {
    const { call, state } = await startGarden(engine, sliced(8), steps);
    expect([(await call(ALPINE)).result.length, (await call({ bed: 'Shade' })).result.length]).toEqual([11, 3]);
    state.draw = sliced(7);
    await expectFailure(call(ALPINE), 'recipe_failed', /pages of 7 rows/);
  });

  test('fails when a cursor has replaced its page number', async () => {
    const { call, state } = await startGarden(engine, sliced(8), counted('page', { var: 'at', start: 1 }));
    state.draw = (visit, stock) => sliced(7, { nextCursor: 'abc' })({ ...visit, query: ALPINE }, stock);
    await expectFailure(call(ALPINE), 'recipe_failed', /nextCursor/);
  });
});

test('a page that looks signed out right after a sign-in has changed', async () => {
  const check: Step = { op: 'expect', present: '$.user', otherwise: 'signed_out' };
  const { tool, context } = await startGarden(engine, api(), [fetchBed, check, mapOf('name')]);
  const fresh = async (): Promise<Session> => ({ cookies: [], values: {}, headers: {} });
  const call = withSession({ current: fresh, renew: fresh }, (session) =>
    engine.load(tool).call(ALPINE, { ...context, session }),
  );
  await expectFailure(call, 'recipe_failed', /even after a new sign-in/);
});

test.each([
  ['FF-5200', 'a-9'],
  ['2031-05-25', 'Y-9-9'],
  ['25/05/2031', '9/9/Y'],
  ['May 3, 2031', 'a 9, Y'],
  ["Tobias O'Quill", 'a'],
])('the shape of %s is %s', (text, shape) => expect(shapeOf(text)).toBe(shape));

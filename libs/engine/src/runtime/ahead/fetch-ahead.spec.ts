import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import type { HttpStep, MapStep, Step } from '#recipes';
import { expectFailure, redirect, replay, Reply, startEngine, startSite, toolAt, type Visit } from '../testing/site.js';
import { PAGES_AT_ONCE } from './fetch-ahead.js';
import { numberingOf } from './numbering.js';

const PAGES = 9;
const ALL = Array.from({ length: PAGES * 3 }, (_, index) => index + 1);
const itemsOn = (page: number) => ALL.slice(3 * page - 3, 3 * page).map((id) => ({ id }));
const map: MapStep = { op: 'map', path: '$.items[*]', fields: { id: '$.id' } };
const counter: HttpStep = {
  op: 'http',
  url: '{{site}}/',
  query: { page: '{{loop.page}}' },
  paginate: { var: 'page', start: 1, until: '$.more == false' },
};
const body = (page: number, extra = {}) => ({ items: itemsOn(page), more: page < PAGES, ...extra });
const counted = (page: number) => body(page, { meta: { total_pages: PAGES } });

/** Earlier pages answer later, so that answers arrive out of order. */
async function startList(
  steps: Step[],
  answer: (page: number, visit: Visit, open: number) => unknown,
  pageOf = (visit: Visit) => Number(visit.query.page ?? 1),
) {
  const seen = { open: 0, mostOpen: 0 };
  const site = await startSite({
    '*': async (visit) => {
      seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
      const reply = answer(pageOf(visit), visit, seen.open);
      await sleep(40 - 3 * pageOf(visit));
      seen.open--;
      return reply;
    },
  });
  const tool = startEngine().load(toolAt(site, replay(...steps)));
  const ids = async (limit?: number) =>
    ((await tool.call({}, { ...site.access, limit })).result as { id: number }[]).map(({ id }) => id);
  return { site, seen, ids };
}

const byLink: Step[] = [
  { op: 'http', url: '{{site}}/list', paginate: { next: { css: 'a[rel=next]' } } },
  { op: 'select', rows: 'li', fields: { id: { transforms: [{ op: 'number' }] } } },
];
const linking = (address: (page: number) => string) => (page: number) =>
  `<ul>${itemsOn(page).map(({ id }) => `<li>${id}</li>`)}</ul><a href="${address(PAGES)}">Last</a>` +
  (page < PAGES ? `<a rel="next" href="${address(page + 1)}">Next</a>` : '');

test.each<[string, ...Parameters<typeof startList>]>([
  ['a page count in the answer', [counter, map], counted],
  ['a total that the recipe reads', [counter, { ...map, total: '$.n' }], (page) => body(page, { n: ALL.length })],
  [
    'a total in a header',
    [counter, map],
    (page) => new Reply(200, JSON.stringify(body(page)), { 'x-total-count': String(ALL.length) }),
  ],
  [
    'a link to the last offset',
    byLink,
    linking((page) => `/list?q=a+b&start=${3 * page - 3}`),
    ({ query }) => Number(query.start ?? 0) / 3 + 1,
  ],
  ['a link to the last path', byLink, linking((page) => `/list/page/${page}/`), ({ path }) => +(/\d/.exec(path) ?? 1)],
])('with %s, pages are fetched side by side, each once, and read in order', async (_, ...list) => {
  const { site, seen, ids } = await startList(...list);
  // The first reading of a list may ask for one page again.
  await ids();
  site.visits.length = 0;
  expect(await ids()).toEqual(ALL);
  expect(site.visits).toHaveLength(PAGES);
  expect(seen.mostOpen).toBeGreaterThan(1);
  expect(seen.mostOpen).toBeLessThanOrEqual(PAGES_AT_ONCE);
});

test.each<[string, ...Parameters<typeof startList>]>([
  ['no count', [counter, map], (page) => body(page)],
  [
    'a cookie that changes with each page',
    [counter, map],
    (page) => new Reply(200, JSON.stringify(counted(page)), { 'set-cookie': `turn=${page}` }),
  ],
  [
    'a token that each page passes on',
    [{ ...counter, save: { token: '$.token' }, headers: { 'x-token': '{{vars.token}}' } }, map],
    (page) => ({ ...counted(page), token: `t${page}` }),
  ],
])('with %s, pages are fetched in turn', async (name, steps, answer) => {
  const first: Step[] = name.includes('token') ? [{ op: 'http', url: '{{site}}/', save: { token: '$.token' } }] : [];
  const { seen, ids } = await startList([...first, ...steps], answer);
  expect(await ids()).toEqual(ALL);
  expect(seen.mostOpen).toBe(1);
});

test('a limit keeps needless pages from being fetched', async () => {
  const { site, ids } = await startList([counter, map], counted);
  expect(await ids(8)).toEqual(ALL.slice(0, 8));
  expect(new Set(site.visits.map(({ query }) => query.page)).size).toBe(3);
});

test.each([2, 500])('a count of %i, which is wrong, changes no row', async (pages) => {
  const { site, ids } = await startList([counter, map], (page) => body(page, { pages }));
  expect(await ids()).toEqual(ALL);
  expect(site.visits.length).toBeLessThan(PAGES + PAGES_AT_ONCE);
});

test('requests past the end are cut off', async () => {
  let cutOff = 0;
  const site = await startSite({
    '/': async ({ query }, response) => {
      const page = Number(query.page);
      if (page > 2) return void response.on('close', () => cutOff++);
      if (page === 2) await vi.waitUntil(() => site.visits.length === 3);
      return { items: itemsOn(page), more: page < 2, pages: 3 };
    },
  });
  const { rows } = await startEngine().run(replay(counter, map), { ...site.access, input: {} });
  expect(rows).toHaveLength(6);
  await vi.waitUntil(() => cutOff === 1);
});

const open: HttpStep = { ...counter, paginate: { var: 'page', start: 1 } };

test.each<[string, Step[], unknown]>([
  ['an error', [counter, map], new Reply(409)],
  ['an empty page', [open, map], { items: [] }],
  ['its first page', [open, map], { items: itemsOn(1) }],
  ['a notice', [counter, { op: 'expect', present: '$.items' }, map], 'Slow down'],
])('a site that answers a crowd with %s gives all rows, and is not crowded again', async (_, steps, refusal) => {
  const { seen, ids } = await startList(steps, (page, _, crowd) => (crowd > 1 ? refusal : counted(page)));
  expect(await ids()).toEqual(ALL);
  seen.mostOpen = 0;
  expect(await ids()).toEqual(ALL);
  expect(seen.mostOpen).toBe(1);
});

test('pages that were asked for with an outdated cookie are asked for again', async () => {
  const { ids } = await startList([counter, map], (page, { headers }) => {
    const isInTurn = page <= 2 || headers.cookie === `after=${page - 1}`;
    if (!isInTurn) return { ...counted(page), items: [{ id: -page }] };
    return new Reply(200, JSON.stringify(counted(page)), page > 1 ? { 'set-cookie': `after=${page}` } : {});
  });
  expect(await ids()).toEqual(ALL);
});

test('a site that remembers the current page gives each page once', async () => {
  let current = 1;
  const { ids } = await startList([counter, map], (page, { path }) => {
    if (path === '/current') return counted(current);
    current = page;
    return page === 1 ? counted(1) : redirect('/current');
  });
  expect(await ids()).toEqual(ALL);
});

test('a page that fails is an error, not a gap', async () => {
  const { ids } = await startList([counter, map], (page) => (page === 4 ? new Reply(404) : counted(page)));
  await expectFailure(ids(), 'recipe_failed', /answered 404/);
});

test('an address is continued by the one number that grew', () => {
  const counts = fc.record({ start: fc.nat(500), step: fc.integer({ min: 1, max: 100 }), other: fc.nat(50) });
  const shapes = fc.constantFrom('/v2/a?size=O&p=N&q=a%20b', '/v2/page-N.html?size=O', '/a?x%5By%5D=N');
  const property = fc.property(counts, shapes, ({ start, step, other }, shape) => {
    const at = (page: number) =>
      new URL(shape.replace('O', `${other}`).replace('N', `${start + page * step}`), 'http://a');
    const numbering = numberingOf(at(0), at(1), 10)!;
    expect(numbering.addressOf(numbering.next + numbering.step).href).toBe(at(2).href);
    expect(numbering.numberIn(at(5))).toBe(start + 5 * step);
  });
  fc.assert(property, { seed: 9 });
  expect(numberingOf(new URL('http://a/?p=1&after=7'), new URL('http://a/?p=2&after=31'), 10)).toBeUndefined();
  expect(numberingOf(new URL('http://a/'), new URL('http://a/?after=731'), 10)).toBeUndefined();
});

import { expect, test } from 'vitest';
import { Page, type Json } from '#recipes';
import { Reply, type Visit } from '../runtime/testing/site.js';
import { statedTotal } from '../solve/totals.js';
import type { RowsShape } from '../solve/types.js';
import { pageLikeBrowser } from './by-request.js';
import { firstPageByRequest } from './first-request.js';
import { itemsOf, SHELVES, SIZE, startStudy } from './testing/lists.js';
import { learnUntil } from './until.js';

const ITEMS: RowsShape = { op: 'map', path: '$.ru[*]' };
const tokenOf = (from: number) => btoa(`from:${from}`);

function api(fromOf: (value: string) => number, end: (from: number, count: number) => object | undefined) {
  return ({ query }: Visit) => {
    const all = itemsOf(query.s);
    const from = query.k ? fromOf(query.k) : 0;
    const rest = end(from, all.length);
    return rest ? { ru: all.slice(from, from + SIZE), ...rest } : new Reply(404, '{}');
  };
}

const byPage = (value: string) => (Number(value) - 1) * SIZE;

test.each([
  ['a page number, and nothing past the end', '2', api(byPage, () => ({})), { start: 1 }],
  [
    'an offset, and 404 past the end',
    '4',
    api(Number, (from, count) => (from < count ? {} : undefined)),
    { step: 4, pastEnd: [404] },
  ],
  [
    'a flag',
    '2',
    api(byPage, (from, count) => ({ va: from === 0, zo: from + SIZE < count })),
    { until: '$.zo == false' },
  ],
  [
    'a cursor',
    tokenOf(SIZE),
    api(
      (value) => Number(atob(value).slice(5)),
      (from, count) => ({ zo: from + SIZE < count ? tokenOf(from + SIZE) : null }),
    ),
    { cursor: '$.zo' },
  ],
])('meaningless names: %s', async (_, second, answer, paginate) => {
  const { lists, study, read } = await startStudy({ '/': answer });
  const [first] = lists.firstPages;
  const fetch = { ...lists.route.fetch, query: { s: 'middle', k: second } };
  const turned = await study.prober.observe({ ...lists.route, fetch }, {});
  const proof = { ...first!, exchanges: [...first!.exchanges, ...turned.exchanges] };

  const step = (await pageLikeBrowser(lists, ITEMS, proof, study))!.fetch;
  expect(step.paginate).toMatchObject(paginate);
  for (const shelf of Object.keys(SHELVES)) expect(await read(step, { shelf }, ITEMS)).toEqual(itemsOf(shelf));
});

test('a flag that only marks the first page does not end a list', () => {
  expect(learnUntil([{ pages: [{ va: true }, { va: false }], isComplete: true }])).toBeUndefined();
});

test('a request for a later page is taken back to the rows that the browser shows first', async () => {
  const { lists, study } = await startStudy({ '/': api(byPage, () => ({})) }, '/?s=middle&k=2&v=7');
  const source = lists.firstPages[0]!.exchanges[0]!;
  const route = await firstPageByRequest(lists.route, source, ITEMS, itemsOf('middle').slice(0, SIZE), study);
  expect(route.fetch.query).toEqual({ s: '{{input.shelf}}', v: '7' });
});

const countsOf = (draw: (rows: number) => string | Json, sizes: number[]) =>
  sizes.map((rows) => {
    const drawn = draw(rows);
    const page = new Page({
      url: 'https://shop.test/',
      text: typeof drawn === 'string' ? drawn : JSON.stringify(drawn),
    });
    return { page, rows, isComplete: true };
  });

test('a number that moves with the size of the list is its total', () => {
  const shape: RowsShape = { op: 'select', rows: 'li' };
  const draw = (rows: number) => `<p>Kemu 7</p><p>${rows} dosa</p><ul><li>7</li></ul>`;
  expect(statedTotal(countsOf(draw, [7, 12]), shape)).toMatchObject({
    transforms: [{ pattern: expect.stringContaining('dosa') as string }, {}],
  });
  expect(statedTotal(countsOf(draw, [7]), shape)).toBeUndefined();
  expect(
    statedTotal(
      countsOf((rows) => ({ ru: [], ta: 7, zo: rows }), [7, 12]),
      ITEMS,
    ),
  ).toEqual({ path: '$.zo' });
});

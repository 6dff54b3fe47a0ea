import { expect, it } from 'vitest';
import { Page, type Row } from '#recipes';
import { taskOf } from '../spec/task.js';
import { describeMissing, missingValues } from './missing-values.js';

const url = 'http://shop.test/';
const ORDERS = [
  { id: 'A-101', customer: 'Harbour Books', status: 'open', total: 1286.5, placed: '2024-05-03' },
  { id: 'A-102', customer: 'Quill & Ink', status: 'closed', total: 12, placed: '2024-06-14' },
  { id: 'A-103', customer: 'Moss Garden', status: 'open', total: 40.25, placed: '2024-07-25' },
];
const DAYS = ['3 May 2024', '14 June 2024', '25 July 2024'];
const cells = ORDERS.map(({ id, customer, status, total }, at) =>
  [id, customer, status, `$${total.toLocaleString('en', { minimumFractionDigits: 2 })}`, DAYS[at]].join('</td><td>'),
);
const SOURCES = {
  table: `<table><thead><tr><th>Order</th><th>Buyer</th><th>State</th><th>Sum</th><th>Day</th></tr></thead>
    <tbody><tr><td>${cells.join('</td></tr><tr><td>')}</td></tr></tbody></table>`,
  JSON: JSON.stringify({ orders: ORDERS }),
};

const missingIn = (text: string, sample: Row | Row[]) =>
  missingValues(taskOf({ url, task: 'List.', sample }), [new Page({ url, text })]);

it.each(
  Object.keys(SOURCES).flatMap((source) =>
    Object.entries({ customer: 'Qill and Ink', status: 'open', total: 21, placed: '2024-06-15', id: 'A-120' }).map(
      ([field, value]) => [source, field, value] as const,
    ),
  ),
)('finds in a %s what the row has in place of a wrong %s', (source, field, value) => {
  const sample = [ORDERS[0]!, { ...ORDERS[1]!, [field]: value }];
  expect(missingIn(SOURCES[source as 'table'], sample)).toEqual([
    { row: 1, field, value, nearest: (ORDERS[1] as Row)[field] },
  ]);
});

it('finds a slip in the only value, and a number of a record by its label', () => {
  expect(missingIn(SOURCES.table, [{ customer: 'Harbor Books' }])).toMatchObject([{ nearest: 'Harbour Books' }]);
  const record = '<main><h1>Giant Fern</h1><dl><dt>Price</dt><dd>$8.50</dd><dt>Stock</dt><dd>3</dd></dl></main>';
  expect(missingIn(record, { name: 'Giant Fern', price: 9 })).toMatchObject([{ field: 'price', nearest: 8.5 }]);
});

it('calls nothing the nearest to a row that is not there, or that two rows fit alike', () => {
  const missing = missingIn(SOURCES.table, [{ customer: 'Blue Cactus', total: 1280 }]);
  expect(describeMissing(missing)).toBe('No page shows customer "Blue Cactus", total 1280.');
  expect(missingIn(SOURCES.table, [{ id: 'A-109' }])).toEqual([{ row: 0, field: 'id', value: 'A-109' }]);
});

it('misses nothing of a sample that is there, in its rows or above them', () => {
  const sample = ORDERS.map((order) => ({ ...order, shop: 'Moss Gardens Ltd' }));
  expect(missingIn(`<h1>Moss Gardens Ltd</h1>${SOURCES.table}`, sample)).toEqual([]);
});

import { expect, test } from 'vitest';
import { Page, placesOf } from '#recipes';
import { readAll } from '../choose-reader.js';
import { summaryReader } from './summary-rows.js';

const FIRMS = '<tr><td>Alder</td><td>Oslo</td><td>1,200.50</td></tr><tr><td>Basalt</td><td>Bern</td><td>9.25</td></tr>';

function labelsIn(rows: string) {
  const page = new Page({ url: 'https://ledger.test/', text: `<table>${rows}</table>` });
  const places = placesOf({ op: 'select', rows: 'tr' }, page);
  const reader = summaryReader(places);
  return reader ? readAll(reader, places).flatMap((label, at) => (label ? at : [])) : [];
}

test.each([
  ['its sum', '<tr><td>Total</td><td>All</td><td>1,209.75</td></tr>'],
  ['a merged cell', '<tr><td colspan="2">Grand total:</td><td>5,000.00</td></tr>'],
  ['a heading cell', '<tr><th>Total (2 firms)</th><td>All</td><td>5,000.00</td></tr>'],
  ['a class', '<tr class="row-total"><td>Total</td><td>All</td><td>5,000.00</td></tr>'],
  ['bold type', '<tr><td><b>Total</b></td><td>All</td><td>5,000.00</td></tr>'],
  ['an empty cell', '<tr><td></td><td>Sum</td><td>5,000.00</td></tr>'],
])('a row that sums up the others is known by its label and %s', (_, row) => {
  expect(labelsIn(FIRMS + row)).toEqual([2]);
});

test('a firm that is called Total is a row, with or without a total below it', () => {
  const firm = '<tr><td>Total</td><td>Paris</td><td>7.00</td></tr>';
  expect(labelsIn(FIRMS + firm)).toEqual([]);
  expect(labelsIn(`${firm}${FIRMS}<tr><th>Total</th><td></td><td>1,216.75</td></tr>`)).toEqual([3]);
});

test('subtotals are found between the rows', () => {
  const group = `${FIRMS}<tr><td colspan="2">Subtotal</td><td>1,209.75</td></tr>`;
  expect(labelsIn(`${group}<tr><td>Total</td><td>Paris</td><td>7.00</td></tr>${group}`)).toEqual([2, 6]);
});

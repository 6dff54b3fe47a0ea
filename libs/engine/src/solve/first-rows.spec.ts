import { expect, test } from 'vitest';
import { Page, type Row } from '#recipes';
import { taskOf } from '../spec/task.js';
import { firstRowsOf } from './first-rows.js';
import { locate } from './locate.js';

const plants = Array.from({ length: 40 }, (_, at) => ({ name: `Fern no. ${at + 100}`, price: at + 0.5 }));

function firstRows(text: string, sample: Row[], returns: 'list' | 'record' = 'list') {
  const url = 'http://nursery.test/';
  const [layout] = locate(new Page({ url, text }), taskOf({ url, task: 'Give the plants.', sample }), returns);
  return firstRowsOf(layout!);
}

test("the first rows are the top of the sample's list, typed as the sample is, wherever that stands in it", () => {
  const cells = plants.map(({ name, price }) => `<tr><td>${name}<td>€${price.toFixed(2)}`);
  const table = `<table><tr><th>Name<th>Price${cells.join('')}</table>`;
  for (const text of [table, JSON.stringify({ items: plants })]) {
    expect(firstRows(text, [plants[20]!, plants[30]!]).slice(0, 10)).toEqual(plants.slice(0, 10));
  }
});

test('a record is its own first row', () => {
  const page = '<h1>Fern no. 103</h1><dl><dt>Price<dd>3.50</dl>';
  expect(firstRows(page, [plants[3]!], 'record')).toEqual([plants[3]]);
});

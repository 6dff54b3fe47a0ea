import { expect, test } from 'vitest';
import type { Row } from '#recipes';
import { each, page } from '../stages/testing/nursery.js';
import { findSurvivors } from './survivors.js';

const URL = 'https://nursery.test/';

function survivors(sample: Row[], ...pages: string[]) {
  const action = { op: 'click' as const, target: ['a'] };
  const moments = pages.map((body) => ({ action, exchanges: [], url: URL, html: page(body), charset: 'utf-8' }));
  const task = { site: URL, url: URL, text: 'List the plants.', inputs: {}, sample, fields: Object.keys(sample[0]!) };
  return findSurvivors({ moments }, task, 'list', ['name']);
}

const list = (...items: string[]) => `<ul>${each(items, (item) => `<li>${item}</li>`)}</ul>`;

test('a changed value is read anew, and a row that is gone is left out', () => {
  const old = [
    ['Dwarf Fern', 12],
    ['Giant Rose', 30],
    ['Wild Sage', 7],
  ].map(([name, stock]) => ({ name: name!, stock: stock! }));
  const now = list('<b>Dwarf Fern</b> <i>12</i>', '<b>Blue Moss</b> <i>30</i>', '<b>Wild Sage</b> <i>9</i>');
  expect(survivors(old, now)).toMatchObject({
    rows: [old[0], { name: 'Wild Sage', stock: 9 }],
    strangers: { between: 1 },
  });
});

test('a value that a row still has is not taken for changed', () => {
  const old = [
    { name: 'Dwarf Fern', note: 'shade' },
    { name: 'Giant Rose', note: 'full sun' },
  ];
  const now = list('<b>Dwarf Fern</b> <i>shade</i>', '<b>Giant Rose</b> <u>full sun</u>');
  expect(survivors(old, now)?.rows).toEqual(old);
});

test("a row's own page, where a recording ends, is not taken for the list", () => {
  const old = [
    { name: 'Dwarf Fern', grower: 'Ada Quill' },
    { name: 'Giant Rose', grower: 'Ivo Marsh' },
  ];
  const own = '<article><h1>Giant Rose</h1><p>Ivo Marsh</p></article>';
  expect(survivors(old, list('<a>Dwarf Fern</a>', '<a>Giant Rose</a>'), own)).toMatchObject({
    rows: old,
    unfound: ['grower'],
  });
});

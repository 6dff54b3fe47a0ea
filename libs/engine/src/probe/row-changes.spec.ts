import { expect, test } from 'vitest';
import { type JsonObject, Page } from '#recipes';
import { changeOf } from './row-changes.js';

const page = new Page({ url: 'http://site/', text: '' });
const listOf = (...rows: JsonObject[]) => rows.map((json) => ({ key: json.id as string, place: { page, json } }));
const rows = (own: JsonObject, others: JsonObject = own) =>
  listOf({ id: 'a', ...own }, { id: 'b', ...others }, { id: 'c', ...others });

test.each<[string, JsonObject, JsonObject]>([
  ['a flag', { seen: false }, { seen: true }],
  ['a time', { seen: null }, { seen: '2031-01-01' }],
  ['a label', { labels: ['nowy', 'dom'] }, { labels: ['dom'] }],
  ['a word', { state: 'nowy' }, { state: 'stary' }],
  ['a count that falls', { news: 4 }, { news: 3 }],
])('%s that changes in the opened row alone is a change', (_, before, after) => {
  expect(changeOf('a', rows(before), rows(after, before))).toBeDefined();
  expect(changeOf('a', rows(before), rows(after))).toBeUndefined();
});

test('a row that leaves the list has changed, and one whose views rise has not', () => {
  expect(changeOf('a', rows({}), rows({}).slice(1))).toBe('left the list');
  expect(changeOf('a', rows({ views: 7 }), rows({ views: 8 }, { views: 7 }))).toBeUndefined();
});

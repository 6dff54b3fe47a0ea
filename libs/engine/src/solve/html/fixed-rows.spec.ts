import { expect, test } from 'vitest';
import type { JsonObject } from '#recipes';
import { openingRows } from './fixed-rows.js';

const standingFor = (inputs: JsonObject[]) =>
  openingRows(inputs.map((input, at) => ['First 1', `Other ${at}`].map((text) => ({ text, input })))).standing;

test.each([
  [[{ tags: ['a', 'b'] }, { tags: ['a'] }, { tags: ['c', 'a'] }]],
  [[{ state: 'open', owner: 'Ada' }, { state: 'open' }, { owner: 'Ada' }, {}]],
  [[{ since: '2031-01-01' }, { since: '2031-02-01' }, { since: '2031-03-01' }]],
])('a row that opens the lists of overlapping inputs is a record: %j', (inputs) => {
  expect(standingFor(inputs)).toBe('row');
});

test('one that opens the lists of inputs with nothing in common is not', () => {
  expect(standingFor([{ tags: ['a'] }, { tags: ['b'] }, { tags: ['c'] }])).toBe('frame');
  expect(standingFor([{ state: 'open' }, { state: 'closed' }, { state: 'held' }])).toBe('frame');
});

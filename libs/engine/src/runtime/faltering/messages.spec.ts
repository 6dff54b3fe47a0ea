import { expect, test } from 'vitest';
import { Page, type SelectStep } from '#recipes';
import { differenceOf } from './messages.js';

const step: SelectStep = { op: 'select', rows: 'tbody > tr', fields: { pest: { column: 'Pest' } } };
const table = (header: string, rows: string) =>
  `<table><thead><tr><th>${header}</th></tr></thead><tbody>${rows}</tbody></table>`;
const row = (text: string) => `<tr><td>${text}</td></tr>`;
const sighting = (text: string) => ({ page: new Page({ url: 'https://nursery.test/', text }), input: {} });
const model = sighting(table('Plant', row('Fern')) + table('Tool', row('Hoe')) + table('Pest', row('Aphid')));

test.each([
  ['', []],
  [row('Counting'), ['Counting']],
])('among several tables, the place of the rows is the one with their headers: %j', (rows, inPlace) => {
  const empty = sighting(table('Plant', row('Rose')) + table('Pest', rows));
  const { messages, hasContainer } = differenceOf(empty, model, step);
  expect(hasContainer).toBe(true);
  expect(messages.filter(({ isInPlace }) => isInPlace).map(({ text }) => text)).toEqual(inPlace);
});

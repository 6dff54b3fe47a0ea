import { expect, it } from 'vitest';
import type { ToolDefinition } from '#recipes';
import { checkCorrection } from './check-correction.js';

const ROW = { type: 'object', properties: { name: { type: 'string' }, price: { type: ['number', 'null'] } } };
const LIST: ToolDefinition = {
  title: 'Plants',
  summary: 'Lists the plants of a bed.',
  authority: 'read',
  site: 'https://nursery.test',
  origins: ['https://nursery.test'],
  inputSchema: { type: 'object', properties: { bed: { type: 'string' } }, required: ['bed'] },
  outputSchema: { type: 'array', items: { ...ROW, required: ['name', 'price'] } },
  recipe: {
    strategy: 'http_replay',
    steps: [
      { op: 'http', method: 'GET', url: 'https://nursery.test/{{input.bed}}' },
      { op: 'map', path: '$[*]', fields: { name: '$.name', price: '$.price' } },
    ],
  },
  examples: [{ bed: 'shade' }],
};
const RECORD = { ...LIST, outputSchema: ROW };
const input = { bed: 'pond' };
const bulrush = { name: 'Bulrush', price: 4 };

it('takes a row that names only some fields', () => {
  const notRows = [{ name: 'Bulrush' }];
  expect(checkCorrection(LIST, { input, notRows })).toEqual({ input, rows: [], notRows });
});

it("takes a record's value that should be empty", () => {
  expect(checkCorrection(RECORD, { input, rows: [{ price: null }] }).rows).toEqual([{ price: null }]);
});

it.each([
  ['no rows', LIST, { input }, /Give a row/],
  ['no input', LIST, { rows: [bulrush] }, /bed/],
  ['a field that the tool lacks', LIST, { input, rows: [{ colour: 'red' }] }, /colour/],
  ['a value of another type', LIST, { input, rows: [{ price: 'cheap' }] }, /price/],
  ['a row without a value', LIST, { input, notRows: [{ price: null }] }, /needs a value/],
  ['a row on both sides', LIST, { input, rows: [bulrush], notRows: [{ name: 'Bulrush' }] }, /notRows\[0\] rules out/],
  ['two rows for a record', RECORD, { input, rows: [bulrush, { name: 'Frogbit' }] }, /one record/],
  ['too much text', LIST, { input, rows: [{ name: 'x'.repeat(64_000) }] }, /at most/],
])('refuses a correction with %s, and names the cause', (_, tool, correction, cause) => {
  const refusal = { code: 'invalid_input', message: expect.stringMatching(cause) };
  expect(() => checkCorrection(tool, correction)).toThrow(expect.objectContaining(refusal));
});

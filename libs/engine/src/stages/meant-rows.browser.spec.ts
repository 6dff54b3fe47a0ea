import { expect, test } from 'vitest';
import { answering, questionOf } from '../infer/testing/reading.js';
import type { Exchange } from '../net/types.js';
import type { Visit } from '../runtime/testing/site.js';
import { atBed, build, bySearch } from './testing/building.js';
import { bedForm, each, inBed, named, page, priced, searchForm, table, type Plant } from './testing/nursery.js';

const isPotted = ({ id }: Plant) => id % 5 > 0;
const noteOf = ({ id }: Plant) => (id % 4 === 0 ? null : `Tray ${id % 7}`);
const rowsOf = (plants: Plant[]) => plants.map((plant) => ({ name: plant.name, note: noteOf(plant) }));
const cells = (...texts: unknown[]) => `<tr>${each(texts, (text) => `<td>${String(text)}</td>`)}</tr>`;

function stock({ query }: Visit) {
  const plants = inBed(query.bed);
  const total = plants.reduce((sum, { price }) => sum + price, 0).toFixed(2);
  const row = (plant: Plant) =>
    cells(plant.name, noteOf(plant) ?? '-', isPotted(plant) ? 'Potted' : 'Bare', plant.price.toFixed(2));
  return page(`${bedForm()}<table><tr><th>Plant</th><th>Note</th><th>Root</th><th>Price</th></tr>
    ${each(plants, row)}${cells('Total', 'All trays', 'Potted', total)}</table>`);
}

const shade = { ...atBed, sample: rowsOf(inBed('Shade').slice(0, 2)) };

test('a sample that shows neither a total, a dash nor a row that the task rules out', async () => {
  const task = 'List the potted plants of the walled garden in a given bed, with name and note.';
  const built = await build({ '/': stock }, { ...shade, task });
  await built.expectRows({ bed: 'Border' }, rowsOf(inBed('Border').filter(isPotted)));
  expect(built.report.inferred).toEqual([expect.stringContaining('is "Potted" are kept')]);
});

test('a qualifier that nothing applies is a question, with the rows of each option', async () => {
  const task = 'List the plants from Portugal in a given bed, with name and note.';
  expect(await questionOf(build({ '/': stock }, { ...shade, task }))).toMatchObject({
    kind: 'qualifier',
    input: { bed: 'Shade' },
    options: [{ id: 'as-shown', rows: rowsOf(inBed('Shade')) }],
  });
});

test('a comparison is applied to the column that it names, and its bound is left out', async () => {
  const task = 'List the plants in a given bed that cost under 209.75, with name and note.';
  const built = await build({ '/': stock }, { ...shade, task });
  await built.expectRows({ bed: 'Border' }, rowsOf(inBed('Border').slice(0, 2)));
});

const search = { '/': ({ query }: Visit) => page(searchForm + (query.q ? table(named(query.q)) : '')) };
const visit = (url: string, body: string): Exchange => ({
  ...{ kind: 'document', method: 'GET', url, requestHeaders: {}, sentAt: 1 },
  ...{ status: 200, responseHeaders: { 'content-type': 'text/html' }, body },
});

test.each([
  ['recording', {}],
  ['file', { steps: undefined, traffic: [visit('/?q=Giant', page(searchForm + table(named('Giant'))))] }],
])('the word that a %s searches for becomes the input, if none is given', async (_, source) => {
  const built = await build(search, { ...bySearch, inputs: undefined, ...source });
  await built.expectRows({ query: 'Silver' }, priced(named('Silver')));
});

test('a typed word that no given input explains is a question, unless the task names it', async () => {
  const request = { ...bySearch, inputs: {} };
  expect(await questionOf(build(search, request))).toMatchObject({ kind: 'input', isForCaller: true });
  const built = await build(search, { ...request, task: 'List the giant plants.', asker: answering() });
  await built.expectRows({}, priced(named('Giant')));
});

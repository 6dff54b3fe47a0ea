import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { disputeOf, disputeOfPassingRow, openDispute } from './disputes.js';

const NAMES = ['Aster', 'Borage', 'Clover', 'Dahlia', 'Fennel'];
const rowsOf = (names: (string | null)[]) => names.map((name) => ({ name }));
const text = `<ul>${NAMES.map((name) => `<li><b>${name}</b></li>`).join('')}</ul>`;
const pages = [new Page({ url: 'https://garden.example/', text })];

test.each([
  ['the first row, which the browser took for a header', NAMES, NAMES.slice(1), { row: { name: 'Aster' }, times: 1 }],
  ['all but a first row, which may be a header', NAMES.slice(1), NAMES, { row: { name: 'Aster' }, times: 0 }],
  ['a row that the page hides', NAMES.toSpliced(2, 0, 'Gorse'), NAMES, undefined],
  ['rows past where the browser stopped', [...NAMES, 'Gorse', 'Holly'], NAMES, { row: { name: 'Gorse' }, times: 1 }],
  ['all but a last row, which may be a total', NAMES.slice(0, 4), NAMES, { row: { name: 'Fennel' }, times: 0 }],
  ['the start of the list', NAMES.slice(0, 3), NAMES, undefined],
  ['a blank for a value', NAMES.with(2, null), NAMES, undefined],
  ['a gap among its rows', NAMES.toSpliced(2, 1), NAMES, undefined],
])('whether the page bears out a plain reading with %s', (_, plain, browser, dispute) => {
  const found = disputeOf({}, rowsOf(plain), { rows: rowsOf(browser), pages }, ['name'], ['name']);
  expect(found).toEqual(dispute && { input: {}, ...dispute });
});

test.each([
  ['that come and go', 'Gorse', 'Holly', { input: {}, row: { name: 'Holly' }, times: 0 }],
  ['that came and stayed', 'Gorse', 'Gorse', undefined],
  ['that plain calls never give', 'Fern', 'Holly', undefined],
])("whether the browser's rows %s are disputed as passing", (_, later, shown, dispute) => {
  const [before, after, between] = ['Fern', later, shown].map((name) => rowsOf([name, ...NAMES]));
  expect(disputeOfPassingRow({}, before, after, between, ['name'])).toEqual(dispute);
});

test.each([
  ['has it as often', { rows: rowsOf(['Aster', 'Aster']) }, false],
  ['has it once', { rows: rowsOf(['Aster']) }, true],
  ['refuses the page', { rows: [], error: { code: 'recipe_failed' } }, false],
  ['does not reach the site', { rows: [], error: { code: 'site_unavailable' } }, true],
])('whether a dispute about a row that stands twice is open when the browser %s', async (_, showing, isOpen) => {
  const disputes = [{ input: {}, row: { name: 'Aster' }, times: 2 }];
  expect((await openDispute(disputes, async () => showing, { ask: async () => 'none' })) !== undefined).toBe(isOpen);
});

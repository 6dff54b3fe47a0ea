import { afterAll, describe, expect, test } from 'vitest';
import type { Recipe } from '#recipes';
import { Engine } from '../engine.js';
import { framed, linked, RECIPES, type Spoil, startLedger, table } from '../testing/ledger.js';
import { expectFailure } from '../testing/site.js';
import { cutWithoutLength, emptyData, firstHalf, notice } from '../testing/spoils.js';

const engine = new Engine({ limits: { rereadMs: 1 } });
afterAll(() => engine.close());

const { link, htmlCounter, flag, counter } = RECIPES;
const emptyTable: Spoil = () => framed(table([]));
const cards: Spoil = (rows) =>
  framed(rows.map(({ code }) => `<article>No. ${code.slice(2)}, none lent</article>`).join(''));
const inCents: Spoil = (rows) => ({
  items: rows.map((row) => ({ ...row, price: row.price * 100 })),
  more: rows.length === 10,
});
const renamed: Spoil = (rows) => ({
  items: rows.map(({ name, ...rest }) => ({ ...rest, title: name })),
  more: rows.length === 10,
});
describe.each<[string, Recipe, number, Spoil]>([
  ['a notice after a link', link, 3, notice],
  ['an empty table after a link', link, 3, emptyTable],
  ['another layout', link, 3, cards],
  ['another layout on the first page', link, 1, cards],
  ['a notice amid counted pages', htmlCounter, 3, notice],
  ['a notice in place of the first page', link, 1, notice],
  ['a blank first page', link, 1, () => '<!doctype html><html><body></body></html>'],
  ['a page that is cut off, with no length', link, 3, cutWithoutLength],
  ['a first page that is cut off, with no length', link, 1, cutWithoutLength],
  ['a first page whose server stops halfway', link, 1, firstHalf],
  ['a notice in place of data', flag, 3, notice],
  ['empty data after "more"', flag, 3, emptyData],
  ['empty data on the last page', flag, 5, emptyData],
  ['empty data that says "more"', flag, 3, () => ({ items: [], more: true })],
  ['empty data amid counted pages', counter, 3, emptyData],
  ['an error beside an empty list', flag, 1, () => ({ items: [], more: false, error: 'reindexing' })],
  ['a renamed key', flag, 3, renamed],
  ['a renamed key on the first page', flag, 1, renamed],
  ['cents', flag, 3, inCents],
  ['cents on the first page', flag, 1, inCents],
])('%s', (_, recipe, page, spoil) => {
  test('is read again, and is an error if it lasts', async () => {
    const { lists, spoilPage, call } = await startLedger(engine, recipe);
    spoilPage(page, spoil, 1);
    expect((await call()).result).toEqual(lists.south);
    spoilPage(page, spoil);
    await expect(call()).rejects.toMatchObject({ code: expect.stringMatching(/recipe_failed|site_unavailable/) });
  });
});

test.each<[string, Recipe, number, Spoil, string]>([
  ['cents on the only page', flag, 1, inCents, 'few'],
  ['an empty first page of data', flag, 1, emptyData, 'south'],
  ['an empty first page for an example', link, 1, emptyTable, 'north'],
  ['an empty last page of a counted list', counter, 5, emptyData, 'south'],
  [
    'another pager',
    link,
    3,
    (rows, visit) => linked(rows, visit).replace(' rel="next"', '').replace('>On<', '>Next<'),
    'south',
  ],
  ['a page with half of its rows', flag, 3, (rows) => ({ items: rows.slice(5), more: true }), 'south'],
])('a passing answer with %s is not believed', async (_, recipe, page, spoil, list) => {
  const { lists, spoilPage, call } = await startLedger(engine, recipe);
  spoilPage(page, spoil, 1, list);
  expect((await call(list)).result).toEqual(lists[list]);
});

test.each([inCents, renamed, emptyData])('with one answer in five spoiled, every call is right', async (spoil) => {
  const { lists, state, call } = await startLedger(engine, flag);
  let answers = 0;
  state.spoil = (rows, visit, response) => (++answers % 5 === 0 ? spoil(rows, visit, response) : undefined);
  for (const list of ['south', 'south', 'few', 'north', 'few', 'few', 'south'])
    expect((await call(list)).result).toEqual(lists[list]);
});

test('a row that moves between two pages makes the call read again, and fail if rows keep moving', async () => {
  const { lists, spoilPage, call } = await startLedger(engine, link);
  const move = () => void lists.south!.unshift(lists.south!.pop()!);
  spoilPage(3, move, 1);
  expect((await call()).result).toEqual(lists.south);
  spoilPage(3, move);
  await expectFailure(call(), 'site_unavailable', 'rows come twice');
});

describe.each([
  ['links', link],
  ['a flag', flag],
  ['a counter', counter],
])('a row that is deleted during a call, with %s,', (_, recipe) => {
  test('hides no other, wherever and whenever it goes', async () => {
    const { lists, spoilPage, call } = await startLedger(engine, recipe);
    const whole = [...lists.south!];
    for (const page of [2, 3, 4, 5]) {
      for (const place of [0, page * 10 - 15, page * 10 - 11]) {
        lists.south = [...whole];
        await call();
        spoilPage(page, () => void lists.south!.splice(place, 1), 1);
        expect((await call()).result).toEqual(whole.toSpliced(place, 1));
      }
    }
  });

  test('is sought by one further request in a list that was never read', async () => {
    const { lists, spoilPage, call } = await startLedger(engine, recipe);
    const [first, second] = [await call('north'), await call('north')];
    expect(first.meta.requests).toBe(second.meta.requests + 1);
    spoilPage(3, () => void lists.south!.splice(12, 1), 1);
    expect((await call()).result).toEqual(lists.south);
  });
});

test('a deleted row does not hide the only one of the last page', async () => {
  const { lists, spoilPage, call } = await startLedger(engine, counter);
  lists.south!.length = 21;
  await call();
  spoilPage(3, () => void lists.south!.shift(), 1);
  expect((await call()).result).toEqual(lists.south);
});

test('a page that always begins with a run of rows from the one before is an error', async () => {
  const { lists, call } = await startLedger(engine, link);
  lists.south!.splice(20, 0, ...lists.south!.slice(16, 20));
  await expectFailure(call(), 'site_unavailable', 'rows come twice');
});

test.each([
  ['two rows at one edge', [18, 19]],
  ['one row at two edges', [9, 18]],
])('pages that overlap by %s are an error', async (_, twins) => {
  const { lists, call } = await startLedger(engine, link);
  const whole = [...lists.south!];
  if (twins[0] === 9) lists.south = whole.flatMap((row, at) => (twins.includes(at) ? [row, row] : row));
  else lists.south!.splice(20, 0, ...twins.map((at) => whole[at]!));
  await expectFailure(call(), 'site_unavailable', 'at the start of the next');
  lists.south!.push(whole[0]!, whole[0]!);
  expect((await call()).result).toEqual(lists.south);
});

test('one row on both sides of an edge is two records, unless it has its own id', async () => {
  const { lists, call } = await startLedger(engine, flag);
  lists.south!.splice(10, 0, lists.south![9]!);
  expect((await call()).result).toEqual(lists.south);
  lists.south = lists.south!.map((row) => ({ ...row, id: row.code }));
  await expectFailure(call(), 'site_unavailable', 'at the start of the next');
});

test('a row that the site truly has twice is read again once, and then believed', async () => {
  const { lists, call } = await startLedger(engine, link);
  lists.south![30] = lists.south![2]!;
  const { result, meta } = await call();
  expect(result).toEqual(lists.south);
  expect(meta.requests).toBeGreaterThanOrEqual(10);
  expect((await call()).meta.requests).toBe(5);
});

test.each<[string, Recipe, string, number]>([
  ['links', link, 'south', 5],
  ['links that end with a full page', link, 'even', 2],
  ['a flag', flag, 'south', 5],
  ['a counter', counter, 'south', 6],
  ['one page', flag, 'few', 1],
  ['an empty list in data', flag, 'none', 2],
  ['an empty state in words of no known language', link, 'none', 2],
])('a sound call with %s makes no further request', async (_, recipe, list, requests) => {
  const { lists, call } = await startLedger(engine, recipe);
  await call(list);
  expect(await call(list)).toMatchObject({ result: lists[list], meta: { requests } });
});

test('a counted list may end with a full page', async () => {
  for (const recipe of [counter, htmlCounter]) {
    const { lists, call } = await startLedger(engine, recipe);
    expect((await call('even')).result).toEqual(lists.even);
  }
});

test.each([framed(table([])), framed('<p>There are no entries yet.</p>')])(
  'an empty state that the build never saw is no rows',
  async (page) => {
    const { spoilPage, call } = await startLedger(engine, link);
    spoilPage(1, () => page);
    expect((await call()).result).toEqual([]);
  },
);

test("a version that has not learned the site's empty state asks the site for it", async () => {
  const { tool, context, spoilPage } = await startLedger(engine, link);
  const old = engine.load({ ...tool, checks: { fields: tool.checks!.fields } });
  spoilPage(1, notice);
  expect((await old.call({ q: 'none' }, context)).result).toEqual([]);
  await expectFailure(old.call({ q: 'south' }, context), 'site_unavailable', 'Sorry, the ledger');
});

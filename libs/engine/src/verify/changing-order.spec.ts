import { expect, test } from 'vitest';
import { changesOrder } from './changing-order.js';

const rowsOf = (names: string) => [...names].map((name) => ({ name }));
const toolWith = (order?: object) => ({
  recipe: { steps: [{ op: 'map', path: '$[*]', fields: { name: '$.name' }, order }] },
});
const listOf = (ours: string, shown: string, sent = shown) => ({
  input: {},
  rows: rowsOf(ours),
  fields: ['name'],
  shown: {
    rows: rowsOf(shown),
    exchanges: [
      { url: 'https://garden.example/', status: 200, responseHeaders: {}, body: JSON.stringify(rowsOf(sent)) },
    ],
  },
});

/** Reads as many pages of two rows as the limit needs. `answer` is told how many requests came before. */
function site(answer: (page: string, turn: number) => string, turn = 0) {
  return () => async (_: unknown, limit: number) => {
    const pages = ['ab', 'cd', 'ef', 'gh'].slice(0, Math.ceil(limit / 2));
    return { rows: rowsOf(pages.map((page) => answer(page, turn++)).join('')).slice(0, limit) };
  };
}
const oneOf = (servers: number) => (page: string, turn: number) => (turn % servers ? page : page[1]! + page[0]!);

test('an order that changes by turns is seen on any page, wherever the turns stand', async () => {
  for (const servers of [2, 3])
    for (const shown of ['bacdefgh', 'abdcefgh', 'abcdfegh', 'abcdefhg'])
      for (let turn = 0; turn < servers; turn++)
        expect(await changesOrder(toolWith(), listOf('abcdefgh', shown), site(oneOf(servers), turn))).toBe(true);
});

test.each([
  ['is steady', (page: string) => page],
  ['fails now and then', (page: string, turn: number) => (turn % 2 ? page : '')],
  ['gains a row', (page: string, turn: number) => (turn < 2 ? page : 'xa')],
])('a list that %s has an order', async (_, answer) => {
  expect(await changesOrder(toolWith(), listOf('abcd', 'bacd'), site(answer))).toBe(false);
});

test("a recipe's sorting is held to a page that sorts, and not to one that draws what comes", async () => {
  const tool = toolWith({ by: 'name' });
  expect(await changesOrder(tool, listOf('ab', 'ba', 'ab'), site(oneOf(2)))).toBe(false);
  expect(await changesOrder(tool, listOf('ab', 'ba', 'ba'), site(oneOf(2)))).toBe(true);
});

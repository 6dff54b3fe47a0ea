import { describe, expect, test } from 'vitest';
import { plants, priced, type Plant } from '../stages/testing/nursery.js';
import { each, solve } from './testing/solving.js';

const some = (from: number, count: number) => plants.slice(from, from + count);
const LISTS = [some(0, 6), some(6, 4), some(10, 7), some(17, 5), some(22, 8)];
const sample = priced(LISTS[0].slice(1, 3));
const cards = (rows: Plant[]) =>
  `<ul class="cards">${each(rows, ({ name, price }) => `<li class="card"><b>${name}</b> <i>$${price.toFixed(2)}</i></li>`)}</ul>`;
const section = (name: string, title: string, rows: Plant[]) =>
  `<div class="shelf ${name}"><h2>${title}</h2>${cards(rows)}</div>`;

type Draw = (list: Plant[], block: Plant[]) => string;
const before: Draw = (list, block) => section('tips', 'Tips', block) + section('own', 'Bed', list);
const titled: Draw = (list, block) => section('', 'Bed', list) + section('', 'Tips', block);
const PAGES: [string, Draw][] = [
  ['before the list', before],
  ['after the list, with only a title of its own', titled],
  ['under a heading beside it', (list, block) => `<h2>Tips</h2>${cards(block)}<h2>Bed</h2>${cards(list)}`],
  ['in a side column', (list, block) => `<aside>${cards(block)}</aside>${section('', 'Bed', list)}`],
];

describe.each(PAGES)('a block %s', (_, draw) => {
  test.each([
    ['no row', some(30, 3)],
    ['one row', some(2, 3)],
    ['all rows', some(1, 3)],
  ])('with other rows on each visit is left out, though it has %s of the sample', async (_, block) => {
    const { rows, read } = await solve(draw(LISTS[0], block), sample, {
      visits: [draw(LISTS[0], some(33, 3)), draw(LISTS[0], some(36, 3))],
      others: LISTS.slice(1).map((list, at) => draw(list, some(35 + at * 2, 3))),
    });
    expect(rows).toEqual(priced(LISTS[0]));
    expect(read(draw(some(40, 5), some(7, 3)))).toEqual(priced(some(40, 5)));
  });
});

test.each([some(30, 3), some(1, 3)].map((block) => [block]))(
  'a block that is the same for every input is left out',
  async (block) => {
    const [first, ...others] = LISTS.map((list) => before(list, block));
    expect((await solve(first, sample, { others })).rows).toEqual(priced(LISTS[0]));
  },
);

test.each<[string, Draw, (at: number) => Plant[]]>([
  ['is made like a section, and is in every list', titled, () => some(30, 3)],
  ['has one size whatever the list has', before, (at) => some(30 + at * 3, 3)],
  ['repeats rows of the list', before, (at) => LISTS[at].slice(3)],
])('a block that %s is asked about', async (_, draw, blockOf) => {
  const [first, ...others] = LISTS.map((list, at) => draw(list, blockOf(at)));
  const { rows, questions } = await solve(first, sample, { others, answer: ({ options }) => options[1].id });
  expect(questions).toHaveLength(1);
  expect(rows).toEqual(priced(LISTS[0]));
});

test.each(PAGES.slice(0, 3))('a real section %s stays, though its order and prices move', async (_, draw) => {
  const more = (at: number) => some(30 + at * 4, 2 + (at % 3));
  const moved = (by: number) =>
    draw(
      LISTS[0],
      more(0)
        .map((plant) => ({ ...plant, price: plant.price + by }))
        .reverse(),
    );
  const [first, ...others] = LISTS.map((list, at) => draw(list, more(at)));
  const { rows } = await solve(first, sample, { others, visits: [moved(1), moved(2)] });
  expect(rows).toHaveLength(LISTS[0].length + more(0).length);
});

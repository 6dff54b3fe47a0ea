import { expect, it } from 'vitest';
import { Page, placesOf, type Json, type Row } from '#recipes';
import { taskOf } from '../../spec/task.js';
import { compareLayouts, type Layout } from '../types.js';
import { jsonLayouts } from './layouts.js';

const url = 'https://hut.example/';
const HUTS = [
  { name: 'Loft', valley: 'Ötz' },
  { name: '$5 Barn', valley: 'Ötz' },
  { name: 'Attic', valley: 'Inn' },
];

function best(text: string, sample: Row[] = HUTS.slice(0, 2)): Layout {
  return jsonLayouts(new Page({ url, text }), taskOf({ url, task: 'List', sample }), 'list').sort(compareLayouts)[0]!;
}

function rowsIn(text: string): (Json | undefined)[] {
  const { shape, page } = best(text);
  return placesOf(shape, page).map(({ json }) => json);
}

it.each<[string, Json]>([
  ['a list', { tabs: ['Loft'], data: { huts: HUTS } }],
  ['an object used as a list', { huts: { a1: HUTS[0]!, b2: HUTS[1]!, c3: HUTS[2]! } }],
  ['groups', { groups: [{ huts: HUTS.slice(0, 2) }, { huts: HUTS.slice(2) }] }],
  ['groups by name', { groups: { north: HUTS.slice(0, 1), south: HUTS.slice(1) } }],
])('finds the rows in %s', (_, json) => {
  expect(rowsIn(JSON.stringify(json))).toEqual(HUTS);
});

it('finds the rows in any block of JSON-LD', () => {
  const block = (json: Json): string => `<script type="application/ld+json">${JSON.stringify(json)}</script>`;
  expect(
    rowsIn(block({ '@type': 'WebSite' }) + HUTS.map((hut) => block({ '@type': 'Hostel', ...hut })).join('')),
  ).toMatchObject(HUTS);
});

it('joins the pieces of a stream of components, and follows its references', () => {
  const huts = [{ name: 'Loft', valley: '$a' }, { name: '$$5 Barn', valley: '$0:props:huts:0:valley' }, '$b'];
  const stream = `1:I["x",[]]\na:T4,Ötzb:${JSON.stringify(HUTS[2])}\n0:${JSON.stringify(['$', '$L1', null, { huts }])}\n`;
  const pieces = stream
    .match(/[^]{1,17}/g)!
    .map((piece) => `<script>self.q.push(${JSON.stringify([1, piece])})</script>`);
  expect(rowsIn(pieces.join(''))).toEqual(HUTS);
});

it("follows the positions in Nuxt's data", () => {
  const hut = (name: number, valley: number): Json => ({ name, valley });
  const flat = [
    ['Reactive', 1],
    { huts: 2 },
    [3, 4, 5],
    hut(6, 9),
    hut(7, 9),
    hut(8, 10),
    'Loft',
    '$5 Barn',
    'Attic',
    'Ötz',
    'Inn',
  ];
  expect(rowsIn(`<script id="__NUXT_DATA__" type="application/json">${JSON.stringify(flat)}</script>`)).toEqual(HUTS);
});

it('finds the sample deep in 20,000 rows', () => {
  const huts = Array.from({ length: 20_000 }, (_, at) => ({ name: `Hut ${at}`, beds: at % 9, tags: ['dry'] }));
  const sample = [huts[1]!, huts[19_000]!];
  expect(best(JSON.stringify({ huts }), sample).sightings.map(({ place }) => place.json)).toEqual(sample);
});

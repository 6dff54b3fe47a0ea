import { expect, it } from 'vitest';
import { compileField, Page, placesOf, type Json, type Place } from '#recipes';
import { cheapest } from '../values/text.js';
import { fitFields } from './fields.js';
import { jsonReaders } from './json/readers.js';
import { listReaders } from './list-readers.js';

const pageOf = (text: string): Page => new Page({ url: 'https://hut.example/', text });

/** What the likeliest reader of the first row's sample gives in every row. */
function readRows(places: Place[], field: string, sample: Json): (Json | undefined)[] {
  const propose = places[0]!.json === undefined ? listReaders : jsonReaders;
  return places.map(compileField(cheapest(propose(places[0]!, field, sample))[0]!.reader));
}

function inMarkup(rows: string[], field: string, sample: Json): (Json | undefined)[] {
  const page = pageOf(rows.map((row) => `<article><h2>Hut</h2>${row}</article>`).join(''));
  return readRows(placesOf({ op: 'select', rows: 'article' }, page), field, sample);
}

function inJson(rows: Json[], sample: Json): (Json | undefined)[] {
  return readRows(placesOf({ op: 'map', path: '$[*]' }, pageOf(JSON.stringify(rows))), 'gear', sample);
}

const items = (...texts: string[]): string => `<ul>${texts.map((text) => `<li>${text}</li>`).join('')}</ul>`;

it('reads all entries from the first, and none where a row has none', () => {
  const tags = (...names: string[]): string =>
    `<p>${names.map((name) => `<a class="tag">${name}</a>`).join(' ')}</p><a>More</a>`;
  expect(inMarkup([tags('ski', 'lake', 'dogs'), tags(), tags('spa')], 'tags', ['ski'])).toEqual([
    ['ski', 'lake', 'dogs'],
    [],
    ['spa'],
  ]);
});

it('does not stop at the first group, nor run on into another kind of list', () => {
  const row = `<div><h3>Summer</h3>${items('rope', 'hat')}<h3>Winter</h3>${items('axe')}</div><ol><li>Walk up</li></ol>`;
  expect(inMarkup([row], 'gear', ['rope', 'hat'])).toEqual([['rope', 'hat', 'axe']]);
});

it('tells lists of one look apart by their headings', () => {
  const row = (gear: string): string =>
    `<h3>Rules</h3>${items('No fires')}<h3>Gear</h3>${gear}<h3>Views</h3>${items('Lake')}`;
  const grouped = `<h4>Summer</h4>${items('hat')}<h4>Winter</h4>${items('axe')}`;
  expect(inMarkup([row(items('rope', 'map')), row(grouped)], 'gear', ['rope'])).toEqual([
    ['rope', 'map'],
    ['hat', 'axe'],
  ]);
});

it.each([', ', ' | ', '<br>', '、'])('cuts one text at "%s"', (sign) => {
  const rows = [['1,000 m of rope', 'hat'], ['axe']].map((gear) => `<p class="gear">${gear.join(sign)}</p>`);
  expect(inMarkup(rows, 'gear', ['1,000 m of rope', 'hat'])).toEqual([['1,000 m of rope', 'hat'], ['axe']]);
});

it('reads objects, with numbers and lists in them', () => {
  const room = (name: string, price: number, beds: string[]): string =>
    `<div class="room"><b>${name}</b><span>€ ${price}</span>${items(...beds)}</div>`;
  const rows = [room('Loft', 30, ['bunk', 'cot']) + room('Barn', 12, []), room('Attic', 9, ['straw'])];
  expect(inMarkup(rows, 'rooms', [{ name: 'Loft', price: 30, beds: ['bunk'] }])).toEqual([
    [
      { name: 'Loft', price: 30, beds: ['bunk', 'cot'] },
      { name: 'Barn', price: 12, beds: [] },
    ],
    [{ name: 'Attic', price: 9, beds: ['straw'] }],
  ]);
});

it("reads a table in a row by its columns, without the table's header", () => {
  const row = '<table><tr><th>Room<th>Beds<tr><td>Loft<td>4<tr><td>Barn<td>9</table>';
  expect(inMarkup([row], 'rooms', [{ room: 'Loft', beds: 4 }])).toEqual([
    [
      { room: 'Loft', beds: 4 },
      { room: 'Barn', beds: 9 },
    ],
  ]);
});

it('reads the addresses of images that are loaded late', () => {
  const row = '<img src="/a.jpg"><img src="data:," data-lazy-src="/b.jpg"><img srcset="/c.jpg 1x, /d.jpg 2x">';
  const [read] = inMarkup([row], 'photos', ['https://hut.example/a.jpg']);
  expect(read).toEqual(['a', 'b', 'c'].map((name) => `https://hut.example/${name}.jpg`));
});

it('joins the groups of a JSON list, and takes a lone value or none for a list', () => {
  const grouped = { kits: [{ parts: [{ label: 'rope' }, { label: 'hat' }] }, { parts: [{ label: 'axe' }] }] };
  expect(inJson([grouped, { kits: [] }, {}], ['rope'])).toEqual([['rope', 'hat', 'axe'], [], []]);
  expect(inJson([{ gear: ['rope', 'hat'] }, { gear: 'axe' }, { gear: null }], ['rope'])).toEqual([
    ['rope', 'hat'],
    ['axe'],
    [],
  ]);
});

it("gives JSON objects the sample's names and types, and no other members", () => {
  const row = {
    stock: [
      { id: 7, label: 'rope', cents: 1250 },
      { id: 8, label: 'hat', cents: 300 },
    ],
  };
  expect(inJson([row], [{ name: 'rope', price: 12.5 }])).toEqual([
    [
      { name: 'rope', price: 12.5 },
      { name: 'hat', price: 3 },
    ],
  ]);
});

it('keeps both readings of a list that runs on under another heading, unless the sample or a name tells', () => {
  const readings = (title: string, gear: string[]): (Json | undefined)[] => {
    const place = {
      page: pageOf(`<h2>${title}</h2><h3>Summer</h3>${items('rope', 'hat')}<h3>Winter</h3>${items('axe')}`),
    };
    const { contested, readers } = fitFields(['gear'], [{ row: { gear }, place }], [place], true);
    return (contested.gear?.map(({ reader }) => reader) ?? [readers.gear!]).map((reader) =>
      compileField(reader)(place),
    );
  };
  const whole = ['rope', 'hat', 'axe'];
  expect(readings('Loft', ['rope'])).toEqual([whole, ['rope', 'hat']]);
  expect(readings('Loft', whole)).toEqual([whole]);
  expect(readings('Gear to bring', ['rope'])).toEqual([whole]);
});

import { expect, test } from 'vitest';
import { Page, placesOf } from '#recipes';
import { readAll } from './proposals.js';
import { fitFields } from './fields.js';

test('a field that some rows lack is read by its label, not by a position that every row fills', () => {
  const fact = (term: string, value: string) => `<dt>${term}</dt><dd>${value}</dd>`;
  const cards = ['Ada', 'Ivo', '', '', '', '', 'Wen', ''].map(
    (grower, at) =>
      `<article><div><dl>${fact('Plant', `Fern ${at}`)}${grower && fact('Raised by', grower)}${fact('Price', `$${at}.50`)}</dl></div></article>`,
  );
  const page = new Page({ url: 'https://nursery.test/', text: cards.join('') });
  const places = placesOf({ op: 'select', rows: 'article' }, page);
  const sightings = ['Ada', 'Ivo'].map((grower, at) => ({ row: { grower }, place: places[at]! }));
  expect(fitFields(['grower'], sightings, places, false).readers).toEqual({ grower: { label: 'Raised by' } });
});

test('an id that is too long for a number in the sample is text in the other rows too', () => {
  const page = new Page({ url: 'https://nursery.test/', text: '[{"id":9007199254740993},{"id":17}]' });
  const places = placesOf({ op: 'map', path: '$[*]' }, page);
  const { readers } = fitFields(['id'], [{ row: { id: '9007199254740993' }, place: places[0]! }], places, false);
  expect(readAll(readers.id!, places)).toEqual(['9007199254740993', '17']);
});

test.each([
  [
    ['4:00', '1:00', '2:30', '0:45', '-0:15', '7'],
    [4, 1, 2.5, 0.75, -0.25, 7],
  ],
  [
    ['4:00 h', '1:00 h', '12:06 h'],
    [4, 1, 12.1],
  ],
  [
    ['4:21', '1:00', '2:30'],
    [4, 1, 2],
  ],
])('whole hours in the sample cost no other row of %j its minutes', (cells, values) => {
  const text = `<table>${cells.map((cell) => `<tr><td>Shift<td>${cell}`).join('')}</table>`;
  const places = placesOf({ op: 'select', rows: 'tr' }, new Page({ url: 'https://nursery.test/', text }));
  const sightings = values.slice(0, 2).map((hours, at) => ({ row: { hours }, place: places[at]! }));
  expect(readAll(fitFields(['hours'], sightings, places, false).readers.hours!, places)).toEqual(values);
});

test('a count that two records share by chance is not taken for a label', () => {
  const tile = (count: number, word: string) => `<div class="tile"><h2>${count}</h2> <p>${word}</p></div>`;
  const counts = [
    [39, 14],
    [39, 18],
    [36, 16],
    [34, 11],
  ] as const;
  const places = counts.map(([pots, trays], at) => {
    const text = `<h1>Bed</h1><section><div>${tile(pots, 'Pots')}${tile(trays, 'Trays')}</div></section>`;
    return { page: new Page({ url: `https://nursery.test/${at}`, text }) };
  });
  const { readers } = fitFields(['trays'], [{ row: { trays: 14 }, place: places[0]! }], places, true);
  expect(readAll(readers.trays!, places)).toEqual([14, 18, 16, 11]);
});

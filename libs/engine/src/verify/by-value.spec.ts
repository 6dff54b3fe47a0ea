import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { VisibleList } from './by-value.js';

const ROWS = ['Fern', 'Rose', 'Sage', 'Thyme', 'Aster'].map((name, at) => ({
  name: `Wild ${name}`,
  price: 1200.5 + at * 111,
}));
const FIELDS = ['name', 'price'];
const item = ({ name, price }) => `<li><b>${name}</b> <i>${price.toLocaleString('en')} €</i></li>`;
const sightOf = (markup = ROWS.map(item).join('')) =>
  new VisibleList([new Page({ url: 'https://nursery.test/', text: `<ul>${markup}</ul>` })]);

test('rows as the page shows them have no fault', () => {
  expect([sightOf().faultIn(ROWS, FIELDS), sightOf().lostRow(ROWS, FIELDS)]).toEqual([undefined, undefined]);
});

test('text that is hidden is not seen', () => {
  const visible = sightOf(ROWS.map(item).join('').replace('Sage', 'Sage <u data-tooldrop="unseen">Q41</u>'));
  expect(visible.faultIn(ROWS.with(2, { ...ROWS[2], name: 'Wild Sage Q41' }), FIELDS)).toContain(
    'does not see the "name"',
  );
});

test("another row's value is not seen in this one", () => {
  expect(sightOf().faultIn(ROWS.with(0, { ...ROWS[0], price: ROWS[3].price }), FIELDS)).toContain(
    'does not see the "price"',
  );
});

test('another order is noticed', () => {
  expect(sightOf().faultIn(ROWS.toReversed(), FIELDS)).toContain('at another place');
});

test('a row like the others that was not read is named', () => {
  expect(sightOf().lostRow(ROWS.toSpliced(2, 1), FIELDS)).toContain('Wild Sage');
});

test('a list beside the rows that repeats some of them has lost none', () => {
  const beside = [ROWS[3], { name: 'Tame Mint', price: 1400 }, ROWS[0], ROWS[1]].map(item).join('');
  const visible = sightOf(`${ROWS.map(item).join('')}</ul><h2>Liked</h2><ul>${beside}`);
  expect(visible.lostRow(ROWS, FIELDS)).toBeUndefined();
});

test('a field that the sample has in another form is not sought', () => {
  expect(sightOf().fieldsShownAs([{ name: 'Wild Fern', sown: '2024-03-01' }], ['name', 'sown'])).toEqual(['name']);
});

test('a lost row is named also when it is the last but one', () => {
  expect(sightOf().lostRow(ROWS.toSpliced(3, 1), FIELDS)).toContain('Wild Thyme');
});

test('the further parts of a record that was read are no lost rows, but further rows under a heading are', () => {
  const under = (extras) => ROWS.map(({ name }, at) => `<dt>Bed ${at}</dt><dd>${name}</dd>${extras(at)}`).join('');
  expect(sightOf(under((at) => `<dd>Lot ${at}</dd>`)).lostRow(ROWS, ['name'])).toBeUndefined();
  expect(sightOf(under((at) => (at === 1 ? '<dd>Tame Mint</dd>' : ''))).lostRow(ROWS, ['name'])).toBe('Tame Mint');
});

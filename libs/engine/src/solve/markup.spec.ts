import { expect, test } from 'vitest';
import type { Row } from '#recipes';
import { inBed, type Plant, priced, table } from '../stages/testing/nursery.js';
import { each, solve } from './testing/solving.js';

/** Solves one bed's page beside three others, and reads those and two that it has not seen. */
async function expectRead(draw: (plants: Plant[]) => string, rowsOf: (plants: Plant[]) => Row[], sampled = [0, 1]) {
  const [example, ...others] = ['Shade', 'Border', 'Herbs & Roots', 'Rockery', 'Pond', 'Alpine'].map(inBed);
  const sample = sampled.map((at) => rowsOf(example!)[at]!);
  const { rows, read } = await solve(draw(example!), sample, { others: others.slice(0, 3).map(draw) });
  expect([rows, ...others.map(draw).map(read)]).toEqual([example!, ...others].map(rowsOf));
}

test('prices with a decimal comma and grouped thousands', async () => {
  const money = (price: number) => `${price.toLocaleString('de-DE', { minimumFractionDigits: 2 })} €`;
  await expectRead((plants) => table(plants, money), priced);
});

test('a merged cell belongs to every row that it spans', async () => {
  const rowsOf = (plants: Plant[]) => plants.map(({ name }, at) => ({ shelf: `Shelf ${'ABCDEF'[at >> 1]}`, name }));
  const line = ({ shelf, name }: Row, at: number) =>
    `<tr>${at % 2 ? '' : `<th rowspan="2">${shelf}</th>`}<td>${name}</td></tr>`;
  const draw = (plants: Plant[]) =>
    `<table><thead><tr><th>Where</th><th>Plant</th></tr></thead><tbody>${each(rowsOf(plants), line)}</tbody></table>`;
  await expectRead(draw, rowsOf, [0, 2]);
});

test('rows that are runs of siblings', async () => {
  const run = ({ name, price }: Plant) => `<h3>${name}</h3><p>In stock</p><p class="cost">$${price}</p>`;
  await expectRead((plants) => `<div id="list">${each(plants, run)}</div>`, priced);
});

test('a value that a card lacks is null, and not the next one of the same look', async () => {
  const rowsOf = (plants: Plant[]) =>
    plants.map(({ id, name }) => ({ name, tip: id > 503 && id % 3 === 0 ? null : `Water at ${id}` }));
  const card = ({ name, tip }: Row) =>
    `<div class="card"><h3>${name}</h3>${tip ? `<p class="line">${tip}</p>` : ''}<p class="line">Seen <time>today</time></p></div>`;
  await expectRead((plants) => `<div class="cards">${each(rowsOf(plants), card)}</div>`, rowsOf);
});

test('runs of siblings open with their own first part, also where an introduction is built like their last', async () => {
  const run = ({ name, price }: Plant) =>
    `<h3>${name}</h3><h6>$${price}</h6><p>Likes the ${price % 2 ? 'sun' : 'shade'}</p>`;
  const draw = (plants: Plant[]) => `<div id="list"><p>In this bed</p><hr>${each(plants, run)}<nav>The end</nav></div>`;
  await expectRead(draw, priced);
  const { step } = await solve(draw(inBed('Shade')), priced(inBed('Shade')).slice(0, 2));
  expect(step.rows).toMatch(/h3$/);
});

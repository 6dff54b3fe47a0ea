import { expect, test } from 'vitest';
import { each, solve } from './testing/solving.js';

const plants = (...names: string[]) => names.map((name) => ({ name, note: `Sow the ${name.toLowerCase()} early` }));
const [FIRST, OTHER] = [plants('Aster', 'Briar', 'Clover', 'Dahlia'), plants('Gorse', 'Hazel', 'Iris')];
const runs = (rows) => each(rows, ({ name, note }) => `<h2>${name}</h2>${note ? `<p>${note}</p>` : ''}`);

test.each([
  '<p class="pager">Page 1 of 1</p>',
  '<p>Copyright 2020 by the nursery</p>',
  '<div class="foot"><p>Prices may change</p></div>',
])('%s after the list is no value of a last row that lacks its own', async (tail) => {
  const draw = (rows) => `<main>${runs(rows)}${tail}</main>`;
  const { read, rows } = await solve(draw(FIRST), FIRST.slice(0, 2), { others: [draw(OTHER)] });
  const unseen = [...plants('Oak', 'Poppy'), { name: 'Quince', note: null }];
  expect([rows, read(draw(unseen))]).toEqual([FIRST, unseen]);
});

test('a value that only last rows have stays theirs', async () => {
  const draw = (rows) => `<main>${runs(rows)}<h2>Late ${rows[0].name}</h2><p class="gone">Sold out</p></main>`;
  const { rows } = await solve(draw(FIRST), FIRST.slice(0, 2), { others: [draw(OTHER)] });
  expect(rows).toEqual([...FIRST, { name: 'Late Aster', note: 'Sold out' }]);
});

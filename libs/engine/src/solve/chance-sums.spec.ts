import { expect, test } from 'vitest';
import { AnswerNeeded } from '../questions/types.js';
import { each, line, solve, table } from './testing/solving.js';

const plants = (...names: string[]) => names.map((name) => ({ name, latin: `${name}ia` }));
const LONG = plants('Aster', 'Briar', 'Clover', 'Dahlia', 'Elder', 'Fennel');
const SHORT = plants('Gorse', 'Hazel', 'Iris', 'Juniper');

const stripe = (cells: unknown[], at: number) =>
  `<tr>${each(cells, (cell) => `<td class="${at % 2 ? 'dark' : 'light'}">${String(cell)}</td>`)}</tr>`;
const striped = (rows: unknown[][]) => table(['Place', 'Name', 'Latin', 'Note'], each(rows, stripe));

test.each([
  ['a link that they share', (at: number) => [at, 'Water']],
  ['their own names', (at: number) => [at, '-']],
])('the last of striped rows numbered 0 to 3 is no total, when rows begin with %s', async (_, opening) => {
  const draw = (rows) => striped(rows.map(({ name, latin }, at) => [...opening(at), name, latin]));
  const { rows, read } = await solve(draw(LONG), [LONG[0], LONG[2]], { others: [draw(SHORT)] });
  expect([rows, read(draw(SHORT))]).toEqual([LONG, SHORT]);
});

test('a sum that is made and begins like its summands is asked about, and takes no other row with it', async () => {
  const draw = (rows, pots: number[]) =>
    table(
      ['Care', 'Name', 'Latin', 'Pots'],
      each(rows, ({ name, latin }, at) => line('Water', name, latin, pots[at])),
    );
  const [long, short] = [draw(LONG, [9, 4, 7, 2, 8, 5]), draw(SHORT, [40, 50, 33, 123])];
  await expect(solve(long, LONG.slice(0, 2), { others: [short] })).rejects.toThrow(AnswerNeeded);
  const { rows, read } = await solve(long, LONG.slice(0, 2), {
    others: [short],
    answer: ({ options }) => options[1].id,
  });
  expect([rows, read(short)]).toEqual([LONG, SHORT]);
});

test('a real total that carries on the stripes is still left out', async () => {
  const cells = SHORT.slice(0, 3).map(({ name, latin }, at) => [10 * (at + 2), name, latin, '-']);
  const { rows } = await solve(striped([...cells, [90, 'Together', 'all', '-']]), SHORT.slice(0, 2));
  expect(rows).toEqual(SHORT.slice(0, 3));
});

test('a record that repeats the one amount in its place above it is no total', async () => {
  const pots = [252, 388, 243, 849, 388, 351];
  const item = ({ name, latin }, at: number) =>
    `<li><b>${name}</b> <i>${latin}</i> ${[1, 4, 5].includes(at) ? '' : '<em>Hardy</em>'} <span>${pots[at]}</span></li>`;
  const { rows } = await solve(`<ul>${each(LONG, item)}</ul>`, [LONG[0], LONG[2]]);
  expect(rows).toEqual(LONG);
});

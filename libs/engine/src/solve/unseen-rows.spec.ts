import { expect, test } from 'vitest';
import { compileField } from '#recipes';
import { AnswerNeeded } from '../questions/types.js';
import { each, line, pageOf, solve, table } from './testing/solving.js';

const plants = (...names: string[]) => names.map((name, at) => ({ name, pots: 101 + 3 * at + 10 * name.length }));
const [FIRST, ...OTHERS] = [
  plants('Aster', 'Briar', 'Clover', 'Dahlia'),
  plants('Gorse', 'Hazel', 'Iris'),
  plants('Juniper', 'Kale', 'Lupin', 'Mint', 'Nettle'),
];
const UNSEEN = plants('Oak', 'Poppy', 'Quince');
const HEADERS = ['Plant', 'Pots'];
const lines = (rows) => each(rows, ({ name, pots }) => line(name, pots));
const sum = (rows) =>
  line(
    'Yhteensä',
    rows.reduce((all, { pots }) => all + pots, 0),
  );

/** Builds from three lists. A call then gives its rows, or `fails`. */
async function callerOf(draw: (rows) => string, more: string[] = [], nonsense?: string) {
  const { read, guards } = await solve(draw(FIRST), FIRST.slice(0, 2), {
    others: [...OTHERS.map(draw), ...more],
    nonsense,
  });
  return (body: string) =>
    guards.some(({ absent }) => compileField(absent!)({ page: pageOf(body) }) !== undefined) ? 'fails' : read(body);
}

test('a record in the place of the total fails the call', async () => {
  const draw = (rows) => table(HEADERS, lines(rows) + sum(rows));
  const call = await callerOf(draw);
  expect([call(draw(UNSEEN)), call(table(HEADERS, lines(UNSEEN)))]).toEqual([UNSEEN, 'fails']);
});

test('a record in the place of the header fails the call', async () => {
  const draw = (rows) =>
    `<ul>${each([{ name: 'Kasvi', pots: 2024 }, ...rows], ({ name, pots }) => `<li><b>${name}</b> <i>${pots}</i></li>`)}</ul>`;
  const call = await callerOf(draw, [], draw([]));
  expect([call(draw(UNSEEN)), call(draw(UNSEEN).replace('Kasvi', 'Rue'))]).toEqual([UNSEEN, 'fails']);
});

test('a record with a name that no row had fails the call, and an empty line or a pager does not', async () => {
  const card = ({ name, pots }) => `<div class="plant"><b class="name">${name}</b> <i class="pots">${pots}</i></div>`;
  const draw = (rows, more = '') =>
    `<div class="stock"><div class="sort">By name</div>${each(rows, card)}${more}</div>`;
  const call = await callerOf((rows) => draw(rows));
  const other = (row) => card(row).replace('plant', 'rarity');
  const extras = [other({ name: '', pots: '' }), '<div class="pager"><b>1</b> <i>2</i></div>', other(FIRST[0])];
  expect(extras.map((more) => call(draw(UNSEEN, more)))).toEqual([UNSEEN, UNSEEN, 'fails']);
});

test('a heading that the build never saw is not read as a record', async () => {
  const names = (rows) => rows.map(({ name }) => ({ name }));
  const { guards } = await solve(table(HEADERS, lines(FIRST)), names(FIRST.slice(0, 2)));
  const page = pageOf(table(HEADERS, `<tr><td colspan="2">Trees</td></tr>${lines(UNSEEN)}`));
  expect(guards.filter(({ absent }) => compileField(absent!)({ page })).map(({ what }) => what)).toEqual([
    'no row that begins with a merged cell',
  ]);
  const empty = pageOf(table(HEADERS, '<tr><td colspan="2">Tyhjä</td></tr>'));
  expect(guards.filter(({ absent }) => compileField(absent!)({ page: empty }))).toEqual([]);
});

test('a subtotal that no selector tells from the rows is left out whatever its amount', async () => {
  const part = (rows) => lines(rows) + sum(rows).replace('</tr>', '<td></td></tr>');
  const draw = (rows) =>
    table([...HEADERS, 'Bed'], part(rows) + part(plants('Rue', 'Sage'))).replace(
      /(\d<\/td>)(<\/tr>)/g,
      '$1<td>N</td>$2',
    );
  const call = await callerOf(draw);
  expect(call(draw(UNSEEN))).toEqual([...UNSEEN, ...plants('Rue', 'Sage')]);
});

test.each([
  ['begins with a row without numbers', line('Rue', 'none') + lines(UNSEEN)],
  ['ends with a row that adds up', lines(UNSEEN) + sum(UNSEEN)],
])('one list of several that %s is asked about', async (_, odd) => {
  const draw = (rows) => table(HEADERS, lines(rows));
  await expect(callerOf(draw, [table(HEADERS, odd)])).rejects.toThrow(AnswerNeeded);
});

test('a page that is not among those studied still teaches a new kind of row', async () => {
  const item = ({ name, pots }) => `<li class="plant"><b>${name}</b> <i>${pots}</i></li>`;
  const draw = (rows) => `<ul><li>Stock</li>${each(rows, item)}</ul>`;
  const others = Array.from({ length: 40 }, (_, at) => draw(plants(`Fern ${at}`, `Moss ${at}`)));
  const odd = draw(UNSEEN).replace('"plant"', '"rarity"');
  const { read } = await solve(draw(FIRST), FIRST.slice(0, 2), { others: [odd, ...others] });
  expect(read(odd)).toEqual(UNSEEN);
});

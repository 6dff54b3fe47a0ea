import { expect, test } from 'vitest';
import { each, solve } from './testing/solving.js';

const plants = (...names: string[]) => names.map((name) => ({ name, note: `Sow the ${name.toLowerCase()} early` }));
const FIRST = plants('Aster', 'Briar', 'Clover', 'Dahlia');
const OTHER = [...plants('Gorse'), { name: 'Hazel', note: null }, ...plants('Iris', 'Juniper')];
const runs = (rows) =>
  `<main>${each(rows, ({ name, note }) => `<h2>${name}</h2>${note ? `<p>${note}</p>` : ''}`)}</main>`;

test.each([
  ['a record', OTHER],
  ['a heading', OTHER.filter(({ note }) => note)],
])('a run that has only its opener is asked about, and may be %s', async (_, meant) => {
  const { read, questions } = await solve(runs(FIRST), FIRST.slice(0, 2), {
    others: [runs(OTHER)],
    answer: ({ options }) => options.find(({ rows }) => rows!.length === meant.length)?.id,
  });
  expect([read(runs(FIRST)), read(runs(OTHER)), questions.length]).toEqual([FIRST, meant, 1]);
});

test('a heading that every list has raises no question', async () => {
  const draw = (rows) => runs([{ name: 'In stock' }, ...rows]);
  const { rows } = await solve(draw(FIRST), FIRST.slice(0, 2), { others: [draw(plants('Oak', 'Poppy'))] });
  expect(rows).toEqual(FIRST);
});

test('such a record is kept where the build met none', async () => {
  const { read } = await solve(runs(FIRST), FIRST.slice(0, 2), { others: [runs(plants('Oak', 'Poppy'))] });
  expect(read(runs(OTHER))).toEqual(OTHER);
});

test('alone on its page it is asked about, unless nonsense gets such a heading too', async () => {
  const alone = (name: string) => runs([{ name }]);
  const asked = async (more) =>
    (await solve(runs(FIRST), FIRST.slice(0, 2), { ...more, answer: ({ options }) => options[0]!.id })).questions
      .length;
  expect(await asked({ others: [alone('Hazel')] })).toBe(1);
  expect(await asked({ others: [alone('Nothing in 1')], nonsense: alone('Nothing in zzz') })).toBe(0);
});

import { expect, test } from 'vitest';
import { each, line, solve, table } from './testing/solving.js';

const NAMES = ['Aster', 'Briar', 'Clover', 'Dahlia', 'Gorse'];
const rowsWith = (third) => ['Loam', 'Clay', third, 'Sand', 'Peat'].map((soil, at) => ({ name: NAMES[at], soil }));
const draw = (cell: (soil: string) => string) =>
  table(
    ['Plant', 'Soil'],
    each(rowsWith('*none*'), ({ name, soil }) => line(name, cell(soil))),
  );
const setApart = draw((soil) => (soil === '*none*' ? `<i class="q">${soil}</i>` : soil));

test.each([
  ['in markup of its own is no value', setApart, null],
  ['in the markup of the others is a value', draw((soil) => `<i>${soil}</i>`), '*none*'],
  ['is a value where each has its own markup', draw((soil) => `<i class="is-${soil[1]}">${soil}</i>`), '*none*'],
])('a word for nothing %s', async (_, body, third) => {
  expect((await solve(body, rowsWith(third).slice(0, 2))).rows).toEqual(rowsWith(third));
});

test.each([null, '*none*'])('the sample may say that it is %j', async (third) => {
  expect((await solve(setApart, rowsWith(third).slice(1, 3))).rows).toEqual(rowsWith(third));
});

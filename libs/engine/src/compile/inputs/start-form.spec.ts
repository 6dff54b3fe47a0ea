import { expect, test } from 'vitest';
import type { Moment } from '../../capture/types.js';
import { pagesBeforeStart } from './start-form.js';

test.each([
  ['?view=list;soil=dry', '?view=list'],
  ['?soil=dry;view=list', '?view=list'],
  ['?town=K%F6ln&soil=dry&all', '?town=K%F6ln&all'],
  ['?soil=dry', ''],
])('the form of %s is sought at the same address without the example', (query, rest) => {
  const start = { url: `https://nursery.test/beds${query}`, html: '', exchanges: [] } as unknown as Moment;
  expect(pagesBeforeStart('dry', [start])).toEqual([`https://nursery.test/beds${rest}`]);
});

import { expect, it } from 'vitest';
import type { Json } from '#recipes';
import { fitsSample, sameValue, sampleRowsNotIn } from './compare.js';

it('calls values the same whatever their white space and the order of their members', () => {
  expect(sameValue([{ a: ' x\n y', b: '' }], [{ b: null, a: 'x y' }])).toBe(true);
  expect(sameValue(['x', 'y'], ['y', 'x'])).toBe(false);
});

it.each<[Json, Json, boolean]>([
  [['a', 'b'], ['a'], true],
  [['a', 'b'], ['b'], false],
  [['a'], ['a', 'b'], false],
  [['a'], [], false],
  [[{ beds: [1, 2] }], [{ beds: [1] }], true],
  [[{ name: 'a', id: 1 }], [{ name: 'a' }], false],
])('%j for the sample %j: %s', (read, sample, fits) => expect(fitsSample(read, sample)).toBe(fits));

it('lets a row stand for one row of the sample only', () => {
  const sample = [{ tags: ['a'] }, { tags: ['a'] }];
  expect(sampleRowsNotIn(sample, [{ tags: ['a', 'b'] }], ['tags'])).toHaveLength(1);
});

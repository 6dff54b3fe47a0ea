import { expect, test } from 'vitest';
import type { LookupStep } from '#recipes';
import { meantHit } from './hits.js';

const hits = new Map([
  ['#R-1: Printer jams', new Set(['first'])],
  ['R-7: Same as R-1 and R-9, again', new Set(['second'])],
  ['Toner is low (R-3)', new Set(['third'])],
]);
const meant = (search: LookupStep['search'], key: string) =>
  meantHit({ op: 'lookup', input: 'key', as: 'hit', choices: {}, search }, key, hits, []);

test('a hit that only mentions a key is not the one meant', () => {
  expect(meant('start', 'r-1')).toBe('first');
  expect(meant('end', 'R-3')).toBe('third');
  for (const place of ['start', 'end'] as const) expect(() => meant(place, 'R-9')).toThrow('only other records');
  expect(() => meant('word', 'R-1')).toThrow('several records');
});

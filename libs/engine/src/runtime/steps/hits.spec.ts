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

test.each([
  ['Same as R-9 (R-7) by Ann', 'R-7', { before: '(', after: ')' }, 'hit'],
  ['Same as R-9 (R-7) by Ann', 'R-9', { before: '(', after: ')' }, 'only other records'],
  ['Ticket 7 repeats 9 again', '9', { before: 'ticket' }, 'only other records'],
  ['Task 9 is open', '9', { before: 'ticket' }, 'hit'],
  ['Same as R-9 R-7 Ann', 'R-9', {}, 'may only mention it'],
  ['Tray 2 jams R-9 Ann', 'R-9', {}, 'hit'],
])('in the middle of "%s", %s with the marks %j gives: %s', (label, key, marks, outcome) => {
  const step: LookupStep = { op: 'lookup', input: 'key', as: 'hit', choices: {}, search: 'word', ...marks };
  const find = () => meantHit(step, key, new Map([[label, new Set(['hit'])]]), []);
  if (outcome === 'hit') expect(find()).toBe('hit');
  else expect(find).toThrow(outcome);
});

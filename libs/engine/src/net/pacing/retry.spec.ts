import { expect, test } from 'vitest';
import { retryPause } from './retry.js';

test('there are two retries, and Retry-After lengthens a pause or ends them', () => {
  const now = Date.parse('2030-01-01T00:00:00Z');
  expect([0, 1, 2].map((retries) => retryPause(retries))).toEqual([100, 400, undefined]);
  expect(retryPause(0, '2')).toBe(2000);
  expect(retryPause(0, 'Tue, 01 Jan 2030 00:00:03 GMT', now)).toBe(3000);
  expect(retryPause(0, 'soon')).toBe(100);
  expect(retryPause(0, '120')).toBeUndefined();
});

import { expect, test } from 'vitest';
import { Reply, startEngine, startSite } from '../../runtime/testing/site.js';
import { Bearing } from './bearing.js';

/** Sends as many as are allowed, round after round, to a site whose time for an answer depends on their number. */
function allowedAfter(rounds: number, msOf: (load: number) => number, bearing = new Bearing(), start = 0): number[] {
  let now = start;
  return Array.from({ length: rounds }, () => {
    const [at, count] = [now, Math.min(256, bearing.allowed)];
    for (let load = 1; load <= count; load++) {
      now = at + msOf(load);
      bearing.note({ path: `/rows/${load}`, at, load }, 'answered', true, now);
    }
    return bearing.allowed;
  });
}

test('a site whose answers stay prompt is given twice as many each round, however slow it is', () => {
  expect(allowedAfter(5, () => 5)).toEqual([16, 32, 64, 128, 256]);
  expect(allowedAfter(5, () => 3000)).toEqual([16, 32, 64, 128, 256]);
});

test('a site that answers one at a time, or slows down under load, never gets a long queue', () => {
  for (const msOf of [(load: number) => 300 * load, (load: number) => 20 * load ** 2]) {
    expect(msOf(allowedAfter(30, msOf).at(-1)!)).toBeLessThan(2000);
  }
});

test('a site that has become slow by itself gets as many as before', () => {
  const bearing = new Bearing();
  allowedAfter(1, () => 5, bearing);
  expect(allowedAfter(6, () => 3000, bearing, 10).at(-1)).toBeGreaterThan(64);
});

test('200 calls at once all succeed at a site that refuses more than three', async () => {
  let busy = 0;
  const site = await startSite({
    '/': async () => {
      if (busy >= 3) return new Reply(503);
      busy++;
      await new Promise((resolve) => setTimeout(resolve, 5));
      busy--;
      return [];
    },
  });
  const engine = startEngine();
  const call = () => engine.fetch({ url: site.origin }, { ...site.access, signal: new AbortController().signal });
  const pages = await Promise.all(Array.from({ length: 200 }, call));
  expect(pages.filter(({ status }) => status !== 200)).toEqual([]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ServiceError } from '../errors.js';
import { nextRunTime, parseTiming, specOf, type TimingOrder } from './timing.js';

test.each<[TimingOrder, RegExp]>([
  [{ every: '0s' }, /at least 5s/],
  [{ every: '367d' }, /at most 366d/],
  [{ every: '1.5h' }, /whole number/],
  [{ every: '1m', cron: '@daily' }, /not both/],
  [{ every: '1m', timeZone: 'UTC' }, /goes with cron/],
  [{ cron: '* * * * * *' }, /five fields/],
  [{ cron: '0 0 L * *' }, /may hold only/],
  [{ cron: '61 * * * *' }, /range 0-59/],
  [{ cron: '0 0 30 2 *' }, /never comes/],
  [{ cron: '@daily', timeZone: 'Mars/Olympus' }, /name of a time zone/],
  [{ cron: '@daily', timeZone: '+01:00' }, /name of a time zone/],
])('%j is refused', (order, cause) => {
  expect(() => parseTiming(order)).toThrow(cause);
});

test('a cron and its zone are changed one by one', () => {
  const timing = parseTiming({ timeZone: 'Europe/Berlin' }, parseTiming({ cron: '0 9 * * mon-fri' }));
  const next = (now: string) => nextRunTime({ timing, position: '1' }, new Date(now)).toISOString();
  expect([next('2030-01-05'), next('2030-07-06')]).toEqual(['2030-01-07T08:00:00.000Z', '2030-07-08T07:00:00.000Z']);
  expect(parseTiming({ cron: '@daily' }, timing)).toEqual({ cron: '@daily', timeZone: 'Europe/Berlin' });
});

test('a day and a weekday are alternatives', () => {
  const { calendars } = specOf({ timing: parseTiming({ cron: '0 0 1 * 7' }), position: '1' });
  expect(calendars).toMatchObject([{ dayOfMonth: [1] }, { dayOfWeek: ['SUNDAY'] }]);
});

test('watches that are made together are spread over their interval', () => {
  const perSecond = new Array<number>(60).fill(0);
  for (let position = 1000; position < 1200; position++) {
    perSecond[nextRunTime({ timing: { every: '1m' }, position: String(position) }).getUTCSeconds()]!++;
  }
  expect([Math.min(...perSecond) >= 2, Math.max(...perSecond) <= 5]).toEqual([true, true]);
});

test('any text is a timing with a next run, or is refused', () => {
  const field = fc.constantFrom(
    '*',
    '*',
    '*',
    '*/7',
    '1-5',
    '0',
    '2',
    '31',
    'feb',
    'sun',
    '5-1',
    '1,',
    '*/0',
    '-',
    '3/4',
  );
  const cron = fc.array(field, { minLength: 5, maxLength: 5 }).map((fields) => ({ cron: fields.join(' ') }));
  const every = fc.stringMatching(/^[\dsmhd. -]{0,6}$/).map((text) => ({ every: text }));
  const property = fc.property(fc.oneof(cron, every), (order) => {
    try {
      const watch = { timing: parseTiming(order), position: '1' };
      return specOf(watch) !== undefined && nextRunTime(watch, new Date(0)) > new Date(0);
    } catch (error) {
      return error instanceof ServiceError;
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ['30 2 * * *', '2030-03-30T12:00Z', ['2030-03-31T01:00', '2030-04-01T00:30']],
  ['30 2 * * *', '2030-10-26T12:00Z', ['2030-10-27T00:30', '2030-10-28T01:30']],
  ['30 2 * * *', '2030-10-27T01:10Z', ['2030-10-28T01:30']],
  ['30 * * * *', '2030-10-27T00:00Z', ['2030-10-27T00:30', '2030-10-27T01:30', '2030-10-27T02:30']],
])('"%s" runs neither less nor more often when the clocks change after %s', (cron, start, expected) => {
  let now = new Date(start);
  const next = () => (now = nextRunTime({ timing: { cron, timeZone: 'Europe/Berlin' }, position: '1' }, now));
  expect(expected.map(() => next().toISOString().slice(0, 16))).toEqual(expected);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyTransforms, Page, type Json } from '#recipes';
import { conversions } from './conversions.js';
import { cheapest } from '../../values/text.js';

const page = new Page({ url: 'https://shop.test/a/b', text: '' });

test.each<[Json, Json, Json, Json]>([
  ['#54', 54, '#7', 7],
  ['$1,250.50', 1250.5, '$3.00', 3],
  ['9,50 €', 9.5, '1.299,00 €', 1299],
  ['Updated 3 times, 12 stars', 12, 'Updated 10 times, 1 star', 1],
  [1250, 12.5, 99, 0.99],
  ['v2.0.0', '2.0.0', 'v10.1.3', '10.1.3'],
  ['job="web", site="Oslo"', 'Oslo', 'site="São Paulo", job="db"', 'São Paulo'],
  ['level: high note: none', 'high', 'level: very low', 'very low'],
  ['firing', 'FIRING', 'pending', 'PENDING'],
  ['2023-10-10T08:00:00', 'October 10, 2023', '2024-01-02T23:00:00', 'January 2, 2024'],
  ['Aug. 18, 2017', '2017-08-18', 'Sept. 4, 2020', '2020-09-04'],
  ['March 3, 2017', '2017-03-03', 'Nov. 4, 2020', '2020-11-04'],
  ['3/14/24', '2024-03-14', '12/1/99', '1999-12-01'],
  ['14-Mar-24', '2024-03-14', '01-DEC-21', '2021-12-01'],
  ['14 de marzo de 2024', '2024-03-14', '1 de agosto de 2023', '2023-08-01'],
  ['14 févr. 2024', '2024-02-14', '1er août 2023', '2023-08-01'],
  ['14 listopada 2024', '2024-11-14', '2 maja 2023', '2023-05-02'],
  ['14 listopada 2024', '2024-10-14', '2 listopada 2023', '2023-10-02'],
  ['2024年3月14日', '2024-03-14', '2023年12月1日', '2023-12-01'],
  ['Filed on Thursday, March 14th, 2024 by Ann', '2024-03-14', 'Amended May 1st, 2023', '2023-05-01'],
  ['Heard 02.01.2024, decided 14.03.2024', '2024-03-14', 'Heard 05.06.2023, decided 01.08.2023', '2023-08-01'],
  ['3/14/2024 2:05 PM', '2024-03-14T14:05:00', '1/2/2023 12:30 AM', '2023-01-02T00:30:00'],
  ['Ann\nMill Lane 3\nOslo', 'Mill Lane 3', 'Bo Li\nThe Green\nBergen', 'The Green'],
  ['a · b c · Oslo · d · e', 'Oslo', 'f · g · São Paulo · h i · j', 'São Paulo'],
  ['作者：王小明', '王小明', '作者：李四', '李四'],
  ['残り12個です', 12, '残り3個のみ', 3],
  ['../c?id=1', 'https://shop.test/c?id=1', 'd', 'https://shop.test/a/d'],
  ['Fish &amp; chips', 'Fish & chips', '&lt; 5', '< 5'],
  ['Yes', true, 'no', false],
])('what turns %j into %j turns %j into %j', (shown, wanted, other, expected) => {
  const [best] = cheapest(conversions(shown, wanted, page));
  expect(applyTransforms(other, best!.transforms, page)).toEqual(expected);
});

test('a part of a word or of a number is no match', () => {
  expect(conversions('reopened', 'open', page)).toEqual([]);
  expect(conversions('Order 1254', 25, page)).toEqual([]);
});

test('any value after any label is found, whatever signs it holds', () => {
  const value = fc
    .stringMatching(/^[a-z(*][a-z.*+?()[\]\\^$|{} ]{0,12}[a-z)]$/)
    .map((text) => text.replace(/ +/g, ' '));
  fc.assert(
    fc.property(
      fc.stringMatching(/^[A-Z]{2,8}$/),
      value,
      (label, wanted) => conversions(`${label}: ${wanted}`, wanted, page).length > 0,
    ),
    { seed: 7, numRuns: 200 },
  );
});

test('a date that fits two orders of day and month keeps both', () => {
  const readings = conversions('03/03/2025', '2025-03-03', page).map(({ transforms }) =>
    applyTransforms('03/04/2025', transforms, page),
  );
  expect(readings).toEqual(['2025-03-04', '2025-04-03']);
});

test("one date, as the page's language writes it, teaches all others", () => {
  const day = fc.date({ min: new Date('2001-01-01'), max: new Date('2040-01-01'), noInvalidDate: true });
  const locale = fc.constantFrom(
    ...'en-US en-GB de fr es pt it nl pl cs hr ru uk el tr fi hu sv ja ko zh hi he id'.split(' '),
  );
  const style = fc.constantFrom('short', 'medium', 'long' as const);
  const iso = (date: Date): string => date.toISOString().slice(0, 10);
  fc.assert(
    fc.property(locale, style, day, day, (language, dateStyle, sample, other) => {
      const parts = [sample.getUTCDate(), sample.getUTCMonth() + 1, sample.getUTCFullYear() % 100];
      fc.pre(new Set(parts).size === 3);
      const shown = (date: Date): string => date.toLocaleDateString(language, { dateStyle, timeZone: 'UTC' });
      const inLanguage = new Page({ url: page.url, text: `<html lang="${language}">` });
      const [best] = cheapest(conversions(shown(sample), iso(sample), inLanguage));
      expect(applyTransforms(shown(other), best!.transforms, page)).toBe(iso(other));
    }),
    { seed: 7, numRuns: 300 },
  );
});

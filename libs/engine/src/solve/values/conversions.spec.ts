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

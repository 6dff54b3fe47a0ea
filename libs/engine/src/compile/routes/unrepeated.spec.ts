import { expect, test } from 'vitest';
import { explainRejections } from '../../stages/explanation.js';
import { describeAddress } from './unrepeated.js';

const list = 'https://nursery.test/stock';

test.each([
  ['?bed=Pond%3Bkey%3Dhush', '?bed=Pond;key=hush', 'with ?bed=…, and the sample came with ?bed=…;key=…'],
  ['?key=hush&hush42hush', '?key=hush&hush42hush', 'with ?key=…&… and the same values as for the sample'],
  ['?key=other', '?key=hush', 'with ?key=… and other values than for the sample'],
])('a failure tells %s from %s without a value', (asked, original, expected) => {
  expect(describeAddress(list + asked, list + original)).toBe(`it asked ${expected}`);
});

test('a sample that was found is not said to be too far from the start', () => {
  const rejections = [{ strategy: 'html_fetch', reason: 'it fails', isUnrepeated: true }] as const;
  const explanation = explainRejections({ url: list, task: 'List the plants.' }, [...rejections]);
  expect(explanation).toContain('The sample was found');
  expect(explanation).not.toContain('nearer');
});

import { expect, test } from 'vitest';
import { nextInHeader } from './link-header.js';

test.each([
  '</a?after=1%2C2,3>; rel=next',
  '</0>; rel="prev"; title="a, <b>; rel=next", </a?after=1%2C2,3>;REL="last Next"',
  '</font>; rel=preconnect; crossorigin, </a?after=1%2C2,3>; rel="next"',
  '</a?after=1%2C2,3>; title="a;b;"; crossorigin; rel=next',
  'broken; rel=next\n</a?after=1%2C2,3>; rel=next',
])('the next address is found as it is written in %j', (header) => {
  expect(nextInHeader(header)).toBe('/a?after=1%2C2,3');
});

test('a relation that only starts with "next" is another', () => {
  expect(nextInHeader('</a>; rel="next-archive"')).toBeUndefined();
});

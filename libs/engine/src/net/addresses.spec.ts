import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { wasRespelt } from './addresses.js';

const pageAt = (asked: string, landed = asked) =>
  new Page({ url: `https://nursery.test${landed}`, requestedUrl: `https://nursery.test${asked}`, text: '' });

test.each([
  ['/beds/3/north/', '/beds/7/north/', '/beds/7/south/', true],
  ['/beds/3/north/', '/beds/7/north/', '/beds/8/south/', false],
  ['/find/fern', '/find/moss', '/plants/moss', false],
  ['/find/fern', '/find/moss', '/find/moss/12', false],
  ['/plants/find?q=fern', '/plants/find?q=moss', '/plants/12', false],
])('beside %s, %s leading to %s is the same page spelt otherwise: %s', (model, asked, landed, isSame) => {
  expect(wasRespelt(pageAt(asked, landed), pageAt(model))).toBe(isSame);
});

import { expect, test } from 'vitest';
import { compileField, Page, type Json } from '#recipes';
import { signsOfMore } from './signs-of-more.js';

test.each<[Json, Json]>([
  [{ hasMore: false }, { hasMore: true }],
  [{ isTruncated: false }, { isTruncated: true }],
  [{ last: true }, { last: false }],
  [{ meta: { totalPages: 1 } }, { meta: { totalPages: 12 } }],
  [{ links: { next: null } }, { links: { next: '/api?page=2' } }],
  [{ continuationToken: null }, { continuationToken: 'abc' }],
])('%j has ended, and %j goes on', (ended, goesOn) => {
  const isSet = (json: Json) => {
    const page = new Page({ url: 'https://shop.test/', text: JSON.stringify(json) });
    return signsOfMore([ended]).some(({ reader }) => compileField(reader)({ page }) !== undefined);
  };
  expect([isSet(ended), isSet(goesOn)]).toEqual([false, true]);
});

import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { newSignOn, signsOn } from './signs.js';

const shape = { op: 'select', rows: 'li' } as const;
const rows = (count: number) => `<ul>${'<li>A row</li>'.repeat(count)}</ul>`;
const pageOf = (shed: string, first: string) =>
  new Page({ url: `http://site/${shed}/`, text: `${first}${rows(9)}<a href="/${shed}/log">…</a>` });
const usual = signsOn(pageOf('north', rows(8)), shape, true).flatMap(({ keys }) => keys);
const signOn = (page: Page) => newSignOn(page, shape, { op: 'expect', complete: true, usual, longest: 17 })?.about;

test('a new link after a section of rows, deeper into the same address, may lead to the rest of them', () => {
  expect(signOn(pageOf('south', `${rows(5)}<a href="/south/tools">…</a>`))).toBe('the link "…"');
});

test('so may one that asks another path for a page of the same name', () => {
  expect(signOn(pageOf('south', `${rows(5)}<a href="/past/south?k=1">↷</a>`))).toBe('the link "↷"');
});

test('a link that the build saw, or that leaves the address behind, is no such sign', () => {
  expect(signOn(pageOf('south', rows(12)))).toBeUndefined();
  expect(signOn(pageOf('south', `${rows(12)}<a href="/about">About</a>`))).toBeUndefined();
});

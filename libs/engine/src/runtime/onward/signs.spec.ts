import { expect, test } from 'vitest';
import { Page, type Json } from '#recipes';
import { newSignOn, signsOn } from './signs.js';

const pageOf = (text: string) => new Page({ url: 'https://shop.test/list?s=red', text });

/** Whether a tool that was built on one page takes the other for a part of its list. */
function mayGoOn(built: string, met: string): boolean {
  const shape = built.startsWith('{')
    ? ({ op: 'map', path: '$.ru[*]' } as const)
    : ({ op: 'select', rows: 'li' } as const);
  const usual = signsOn(pageOf(built), shape, true).flatMap(({ keys }) => keys);
  return newSignOn(pageOf(met), shape, { op: 'expect', complete: true, usual, longest: 3 }) !== undefined;
}

const list = (rows: number, rest = '') =>
  `<a href="?s=red&o=1">Rumo</a><ul>${'<li>a <a href="?s=red&x=2">b</a></li>'.repeat(rows)}</ul><button>Pela</button>${rest}`;

test.each([
  ['a link', '<a href="?s=red&k=2">Zimu</a>'],
  ['a link with a cursor', '<a href="?s=red&k=YWZ0ZXI6NA">▸</a>'],
  ['a number in the path', '<a href="/list/vo/2?s=red"><svg></svg></a>'],
  ['an address for a script', '<div data-vu="/list?s=red&k=3"></div>'],
  ['a form', '<form method="post"><button name="k" value="2">Zimu</button></form>'],
  ['a button', '<button type="button">Zimu</button>'],
  ['a link with a time', '<a href="?s=red&b=2024-01-12+10:09">Zimu</a>'],
])('%s that the build did not see may lead on', (_, control) => {
  expect([mayGoOn(list(3), list(3, control)), mayGoOn(list(3, control), list(3, control))]).toEqual([true, false]);
});

test.each([
  ['more rows', list(9)],
  ['a link to another page', list(3, '<a href="/about?v=2">Zimu</a>')],
  ['a disabled pager', list(3, '<a class="disabled" href="?s=red&k=2">Next</a>')],
  ['a new button below fewer rows than a page has had', list(2, '<button type="button">Zimu</button>')],
])('%s is no sign', (_, met) => {
  expect(mayGoOn(list(3), met)).toBe(false);
});

test.each([
  ['<p><b>1</b>–<b>5</b> vo <b>1.280</b></p>', true],
  ['<p>180件中 1-5件</p>', true],
  ['<p>1–5 vo 5</p>', false],
  ['<p>1 5 20</p>', false],
])('that %s above five rows counts more of them is %s', (statement, isSign) => {
  expect(mayGoOn(list(3), statement + list(5))).toBe(isSign);
});

test('a list as long as a number in its address may be cut there', () => {
  const signs = (rows: number) =>
    signsOn(
      new Page({ url: 'https://shop.test/?z=12', text: '<li>a'.repeat(rows) }),
      { op: 'select', rows: 'li' },
      true,
    );
  expect([signs(11).length, signs(12).length]).toEqual([0, 1]);
});

test.each<[object, object, number]>([
  [{ hasMore: false }, { hasMore: true }, 1],
  [{ isTruncated: false }, { isTruncated: true }, 1],
  [{ last: true }, { last: false }, 1],
  [{ meta: { totalPages: 1 } }, { meta: { totalPages: 12 } }, 1],
  [{ links: { next: null } }, { links: { next: '/api?page=2' } }, 1],
  [{ continuationToken: null }, { continuationToken: 'abc' }, 1],
  [{ zo: false }, { zo: true }, 3],
  [{ zo: null }, { zo: 'YWZ0ZXI6NA' }, 3],
  [{}, { zo: 2 }, 3],
])('%j has ended, and %j goes on', (ended, goesOn, rows) => {
  const answer = (members: object) => JSON.stringify({ ru: Array<Json>(rows).fill('a'), ...members });
  expect([mayGoOn(answer(ended), answer(ended)), mayGoOn(answer(ended), answer(goesOn))]).toEqual([false, true]);
});

test('a pager after the last of rows that are runs of siblings lies outside them', () => {
  const post = (at) => `<h2>Post ${at}</h2><ul class="tags"><li><a href="?s=red&tag=2">»</a></li></ul>`;
  const signs = (rest) =>
    signsOn(
      pageOf(`<main>${[1, 2, 3].map(post).join('')}${rest}</main>`),
      { op: 'select', rows: 'h2', run: true },
      true,
    );
  expect(signs('')).toEqual([]);
  expect(signs('<ul class="pager"><li><a href="?s=red&k=2">Zimu</a></li></ul>')).toMatchObject([{ keys: ['query k'] }]);
});

test.each([
  ['/blog/leeks/', 'Leeks →', false],
  ['/blog/kale-more/', 'Zimu →', true],
  ['/blog/kale/vo/', 'Zimu →', true],
  ['?k=2', 'Zimu →', true],
])('after links to the next record, that a link to %s named "%s" leads on is %s', (href, caption, leadsOn) => {
  const post = (name: string, to: string, text: string) =>
    new Page({ url: `https://shop.test/blog/${name}/`, text: `<p class="next"><a href="${to}">${text}</a></p><li>a` });
  const shape = { op: 'select', rows: 'li' } as const;
  const usual = signsOn(post('peas', '/blog/beans/', 'Beans →'), shape, true).flatMap(({ keys }) => keys);
  const sign = newSignOn(post('kale', href, caption), shape, { op: 'expect', complete: true, usual, longest: 3 });
  expect(sign !== undefined).toBe(leadsOn);
});

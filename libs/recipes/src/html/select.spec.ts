import { selectAll as librarySelectAll } from 'css-select';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Page } from '../reading/page.js';
import { parseHtml } from './parse.js';
import { selectAll } from './select.js';

const oneOf = (list: string) => fc.constantFrom(...list.split('|'));

it.each([
  ['li:nth-child(n+2):nth-last-of-type(odd)', 15_000],
  ['p ~ li, li:not(.none ~ li ~ *):has(+ p)', 1],
  ['li:has(+ li > b)', 29_999],
  ['li:has(~ p)', 30_000],
])('finds %s in a long list within the limit of steps', (css, count) => {
  expect(selectAll(css, parseHtml(`<ul>${'<li><b></b></li>'.repeat(30_000)}<p>`))).toHaveLength(count);
});

it('selects as the library does', () => {
  const page = fc.array(oneOf('<p>|<b class=x>|</b>|<i></i>|<div>|</div>|<br>|<!---->|a'), { size: 'large' });
  const simple = oneOf(
    'p|B|i|div|*|.x|body|html|:nth-child(2)|i:nth-last-child(odd)|:nth-of-type(-n+3)|:nth-last-of-type(3n + 1)',
  );
  const combinator = oneOf(' | > | + | ~ ');
  const chainOf = (step: fc.Arbitrary<string>) =>
    fc.tuple(step, fc.array(fc.tuple(combinator, step), { maxLength: 2 })).map((parts) => parts.flat(2).join(''));
  const nested = fc
    .tuple(simple, oneOf(':has(+ |:has(~ |:has(> |:has(|:not(|:is(i, '), chainOf(simple))
    .map((parts) => `${parts.join('')})`);
  const selector = fc
    .array(chainOf(fc.oneof(simple, nested, oneOf(':nth-child(2 of p)'))), { minLength: 1, maxLength: 2 })
    .map(String);
  const agrees = fc.property(page, selector, (pieces, css) => {
    const document = parseHtml(pieces.join(''));
    const [ours, theirs] = [selectAll(css, document), librarySelectAll(css, document.children)];
    expect(ours.length === theirs.length && ours.every((element, at) => element === theirs[at])).toBe(true);
  });
  fc.assert(agrees, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) });
});

it('searches a page as it is after elements have left it or joined it', () => {
  const page = new Page({ url: 'http://shop.test/', text: '<p class=gone>a</p><p>b<br>c</p>' });
  expect(selectAll('p', page.without('p.gone').html)).toHaveLength(1);
  expect(selectAll('li', page.inLines().html)).toHaveLength(2);
});

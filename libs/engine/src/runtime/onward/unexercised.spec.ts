import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { membersOf, newSignOn, signsOn } from './signs.js';
import { restingKeys } from './unexercised.js';

const pageOf = (text: string) => new Page({ url: 'https://shop.test/list?s=red', text });
const answer = (rows: number, members: object) => JSON.stringify({ ru: Array(rows).fill({}), ...members });
const list = (rows: number, links: string) => `${links}<ul>${'<li>a</li>'.repeat(rows)}</ul>`;
const link = (number: number) => `<a href="?s=red&z=${number}">Zimu</a>`;

/** The build saw one list, of three rows. */
function mayGoOn(built: string, met: string): boolean {
  const isData = built.startsWith('{');
  const shape = isData ? ({ op: 'map', path: '$.ru[*]' } as const) : ({ op: 'select', rows: 'li' } as const);
  const usual = [
    ...signsOn(pageOf(built), shape, true).flatMap(({ keys }) => keys),
    ...(isData ? restingKeys(membersOf(JSON.parse(built)), 3) : []),
  ];
  return newSignOn(pageOf(met), shape, { op: 'expect', complete: true, usual, longest: 3 }) !== undefined;
}

test.each([
  ['a cursor where there was none', answer(3, { vo: null }), answer(5, { vo: 'c5x' }), true],
  ['a word where there was none', answer(3, { vo: null }), answer(5, { vo: 'fern' }), false],
  ['a new value beside fewer rows', answer(3, { vo: null }), answer(2, { vo: 'c5x' }), false],
  ['a count that has left the rows behind', answer(3, { vo: 3 }), answer(5, { vo: 12 }), true],
  ['a count that keeps to the rows', answer(3, { vo: 3 }), answer(12, { vo: 12 }), false],
  ['a link to twice the rows', list(3, link(10)), list(5, link(10)), true],
  ['a link to the row after the last', list(3, link(20)), list(20, link(20)), true],
  ['a link with another number', list(3, link(10)), list(4, link(10)), false],
  ['a menu of numbers', list(3, link(10) + link(11)), list(5, link(10) + link(11)), false],
])('after a build on a short list, whether %s tells of more', (_, built, met, isSign) => {
  expect(mayGoOn(built, met)).toBe(isSign);
});

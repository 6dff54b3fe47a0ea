import { expect, test } from 'vitest';
import { shapeOf } from './shape.js';
import { rowDigest } from './values.js';

// Published tools hold shapes and digests, so these must never change.
test.each([
  ['no digits', 'a'],
  ['FF-5200', 'a-9'],
  ["O'Hara Dental 2", 'a 9'],
  [' 7\u00a0 é’é\n19 ', '9 a 9'],
  ['𝒜7😀', 'a9😀'],
  ['\u0663-7', '\u0663-9'],
  ['2031', '9'],
  ['1234-5678', '9-9'],
  ['2031-05-25', 'Y-9-9'],
  ['25 mai 2031', '9 a Y'],
  ['12:30:45 on 25.05.2031 (+02:00)', '9:9:9 a 9.9.Y (+9:9)'],
  ['1-2-3-4-5-6-7', 'a'],
  [`${'x'.repeat(200)}7`, 'a'],
])('%j has the shape %j', (text, shape) => {
  expect(shapeOf(text)).toBe(shape);
});

test.each([
  ['a2ptn', {}],
  ['bcx6i', { title: 'Emma', year: 1815, lent: null }],
  ['bcx6i', { c: null, b: 1815, a: 'Emma' }],
  ['i3aoe', { z: 'é😀"', a: [1, { b: 2 }], n: -0.5 }],
  ['crmb0', { long: 'x'.repeat(300), yes: true }],
])('a row has the digest %s, whatever its names and their order', (digest, row) => {
  expect(rowDigest(row)).toBe(digest);
});

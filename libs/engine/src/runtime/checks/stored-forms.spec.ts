import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collapse, type Row } from '#recipes';
import { shapeOf } from './shape.js';
import { digest, rowDigest } from './values.js';

// Published tools hold what these two definitions gave.
function definedShape(text: string) {
  const short = collapse(text.slice(0, 200));
  const numbers = short.match(/\d+/g) ?? [];
  if (numbers.length === 0) return 'a';
  const isDate = numbers.length > 1 && numbers.some((number) => /^(19|20)\d\d$/.test(number));
  const shape = short
    .replace(/\p{L}+(?:[ '’]\p{L}+)*/gu, 'a')
    .replace(/\d+/g, (number) => (isDate && number.length === 4 ? 'Y' : '9'));
  return shape.length > 12 && !isDate ? 'a' : shape;
}

function definedDigest(row: Row) {
  const values = Object.values(row).map((value) => JSON.stringify(value).slice(0, 200));
  return digest(values.sort().join());
}

const pieces = [
  'a',
  'Y',
  'é',
  '𝒜',
  '😀',
  '7',
  '2031',
  '19',
  '\u0663',
  ' ',
  '\n',
  '\u00a0',
  "'",
  '’',
  '-',
  '"',
  '\\',
  '\ud800',
];
const texts = fc.array(fc.constantFrom(...pieces, 'x'.repeat(97)), { maxLength: 14 }).map((parts) => parts.join(''));

test('a shape is as it was defined', () => {
  const property = fc.property(texts, (text) => shapeOf(text) === definedShape(text));
  fc.assert(property, { seed: 3, numRuns: 20_000 });
  expect(['FF-5200', '2031-05-25', "O'Hara Dental 2"].map(shapeOf)).toEqual(['a-9', 'Y-9-9', 'a 9']);
});

test("a row's digest is as it was defined", () => {
  const rows = fc.dictionary(fc.string(), fc.oneof(texts, fc.double(), fc.jsonValue({ maxDepth: 1 })), { maxKeys: 7 });
  const property = fc.property(rows, (row) => rowDigest(row as Row) === definedDigest(row as Row));
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { searchFor, searchIn } from './text-search.js';

const textOf = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength, maxLength, size: 'max' });

it('finds the parts that a plain search finds, in whatever order they come', () => {
  const agrees = fc.property(textOf(0, 40), fc.uniqueArray(textOf(2, 5)), (text, parts) => {
    const expected = parts.filter((part) => text.includes(part));
    expect(parts.filter(searchIn(text))).toEqual(expected);
    expect(searchFor(parts, 2)(text).sort()).toEqual(expected.sort());
  });
  fc.assert(agrees, { seed: 1 });
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Finder } from './finder.js';

it('finds the outermost occurrences that a search for each string finds', () => {
  const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(...'aab\0'), minLength: 1, maxLength });
  fc.assert(
    fc.property(fc.array(text(5), { maxLength: 8 }), text(40), (strings, searched) => {
      const all = [...searched].flatMap((_, start) =>
        [...new Set(strings)]
          .filter((each) => searched.startsWith(each, start))
          .map(({ length }) => ({ start, end: start + length })),
      );
      const outermost = all.filter(
        (one) => !all.some((other) => other !== one && other.start <= one.start && other.end >= one.end),
      );
      expect(new Finder(strings).matchesIn(searched)).toEqual(outermost);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

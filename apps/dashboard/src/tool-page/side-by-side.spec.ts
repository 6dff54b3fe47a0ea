import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sideBySide } from './side-by-side.js';

it('puts a line beside the one that replaces it', () => {
  expect(sideBySide('a\nb\nc', 'a\nx\ny\nc')).toEqual([
    { before: 'a', after: 'a', isChanged: false },
    { before: 'b', after: 'x', isChanged: true },
    { before: undefined, after: 'y', isChanged: true },
    { before: 'c', after: 'c', isChanged: false },
  ]);
});

it('shows each text whole and in order', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', 'd'));
  const isWhole = fc.property(lines, lines, (before, after) => {
    const pairs = sideBySide(before.join('\n'), after.join('\n'));
    expect(pairs.flatMap((pair) => pair.before ?? [])).toEqual(before);
    expect(pairs.flatMap((pair) => pair.after ?? [])).toEqual(after);
  });
  fc.assert(isWhole, { seed: 1 });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberedAround, patternOf } from './captions.js';

test("one caption's pattern finds the name in another record's, whatever numbers either has", () => {
  const pattern = new RegExp(patternOf(numberedAround('#12. Room 501 (3)', 'Room 501')!));
  const names = fc.stringMatching(/^[a-z][a-z\d .#]{0,12}[a-z\d]$/);
  const property = fc.property(fc.nat(), names, fc.nat(), (id, name, count) => {
    expect(pattern.exec(`#${id}. ${name} (${count})`)?.[1]).toBe(name);
  });
  fc.assert(property, { seed: 3 });
  expect(numberedAround('Room 501', 'Room 50')).toBeUndefined();
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withSpelledOutRead } from './spelled-out.js';

const read = (type: unknown, value: unknown) => withSpelledOutRead({ type }, value);

test('a quoted number or truth value is read where no text is taken, at any depth', () => {
  const number = { type: 'integer' };
  const schema = {
    properties: { id: number, ids: { items: number }, open: { type: ['boolean', 'null'] }, zip: { type: 'string' } },
  };
  expect(withSpelledOutRead(schema, { id: '12', ids: ['1', 2], open: 'false', zip: '10115', other: '3' })).toEqual({
    id: 12,
    ids: [1, 2],
    open: false,
    zip: '10115',
    other: '3',
  });
  expect([read('number', '-4.50'), read('number', '100'), read(['number', 'string'], '12')]).toEqual([-4.5, 100, '12']);
});

test.each(['', ' 12', '007', '1,200', '1e3', '0x1F', '12 kg', 'Infinity', '9007199254740993', 'true'])(
  '"%s" is no number',
  (text) => expect(read('number', text)).toBe(text),
);

test('every safe integer comes back from its text, and a text is kept or read without loss', () => {
  fc.assert(
    fc.property(fc.maxSafeInteger(), fc.stringMatching(/^-?\d{1,22}$/), (number, digits) => {
      expect(read('number', String(number))).toBe(number);
      expect(String(read('number', digits))).toBe(digits);
    }),
    { seed: 1 },
  );
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { oneLine, printableJson } from './output.js';
import { formatTable } from './table.js';

const anyText = fc.string({
  unit: fc.oneof(fc.integer({ min: 0, max: 0xa0 }), fc.constant(0x202e)).map((code) => String.fromCharCode(code)),
});
const CONTROL = /[\p{Cc}\u202e]/u;

it('prints no control character of a site', () => {
  fc.assert(
    fc.property(anyText, (text) => void expect(oneLine(text)).not.toMatch(CONTROL)),
    { seed: 1 },
  );
});

it('escapes them in JSON, so that nothing is lost', () => {
  const property = fc.property(anyText, (text) => {
    expect(printableJson(text)).not.toMatch(CONTROL);
    expect(JSON.parse(printableJson(text))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

it('spells out in JSON what would show nothing', () => {
  const text = 'Hi\u200b\u{e0041}';
  expect(printableJson(text)).toBe('"Hi\\u200b\\udb40\\udc41"');
  expect(JSON.parse(printableJson(text))).toBe(text);
});

it('lays out one line a row, with numbers to the right', () => {
  const rows = [{ name: 'Thai\nbasil\u001b', price: 4.5 }, { name: 'Urn', price: 1249 }, { name: null }];
  expect(formatTable(rows).split('\n')).toEqual([
    'name        price',
    '----------  -----',
    'Thai basil    4.5',
    'Urn          1249',
    '',
  ]);
});

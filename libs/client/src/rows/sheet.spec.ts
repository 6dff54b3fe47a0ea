import fc from 'fast-check';
import { readXlsx } from 'hucre/xlsx';
import Papa from 'papaparse';
import { readSheet } from 'read-excel-file/node';
import { describe, expect, it } from 'vitest';
import { toCsv } from './to-csv.js';
import { toXlsx } from './to-xlsx.js';

const FORMULAS = [
  '=1+1',
  '+1-555-0100',
  '-2+3',
  '@SUM(A1)',
  '+1 2+A1',
  "-1 2|' /C x'!A0",
  ' =A1',
  '\t=A1',
  '＝A1',
  '+1- 2',
];
const HARMLESS = ['+44 20 7946 0958', '+442079460958', '+1 (555) 010-0199', '-1,249.00', '+3.5%', '-', '007', 'a=b'];

describe('toCsv', () => {
  const readBack = (value: string, options?: { verbatim: boolean }) =>
    Papa.parse<string[]>(toCsv([{ id: 1, value }], [], options), { delimiter: ',', newline: '\r\n' }).data[1]![1];

  it('writes every field, and a header without rows', () => {
    const rows = [
      { a: -1, b: null },
      { c: ['x'], a: true },
    ];
    expect(toCsv(rows)).toBe('a,b,c\r\n-1,,\r\ntrue,,"[""x""]"');
    expect(toCsv([], ['a', '=b'])).toBe(`a,"'=b"`);
  });

  it.each(HARMLESS)('leaves %j as it is', (text) => expect(readBack(text)).toBe(text));

  it.each(FORMULAS)('keeps %j from running', (text) => expect(readBack(text)).toBe(`'${text}`));

  it('keeps each text whole, and starts a cell with a sign only before digits that name nothing', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a12(=+-@,;"\t\r\n ') });
    const property = fc.property(text, (value) => {
      expect(readBack(value, { verbatim: true })).toBe(value);
      expect([value, `'${value}`]).toContain(readBack(value));
      expect(readBack(value)).not.toMatch(/^\s*[=@]|^\s*[+-][^]*[a=+@;"]/);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('toXlsx', () => {
  const linesOf = async (file: Uint8Array) => readSheet(Buffer.from(file), { trim: false });

  it('keeps every text as it is, and numbers as numbers', async () => {
    const texts = [...FORMULAS, ...HARMLESS, '#N/A', 'constructor', '<b>&amp;', 'two\nlines', '2024-01-31', 'Zoë 🌿'];
    const file = await toXlsx(texts.map((text, at) => ({ text, at, isOdd: at % 2 === 1, tags: ['x'] })));
    expect(await linesOf(file)).toEqual([
      ['text', 'at', 'isOdd', 'tags'],
      ...texts.map((text, at) => [text, at, at % 2 === 1, '["x"]']),
    ]);
  });

  it("keeps control characters, and what looks like the format's escapes", async () => {
    const text = '_x0041_ \u001b\r';
    expect((await readXlsx(await toXlsx([{ text }]))).sheets[0]!.rows).toEqual([['text'], [text]]);
  });

  it('has a header without rows', async () => {
    expect(await linesOf(await toXlsx([], ['a', 'b']))).toEqual([['a', 'b']]);
  });

  it('refuses a text that a spreadsheet would cut', async () => {
    await expect(toXlsx([{ a: '' }, { a: 'x'.repeat(32_768) }])).rejects.toThrow('"a" of row 2 has more');
  });
});

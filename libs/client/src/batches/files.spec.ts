import fc from 'fast-check';
import { readXlsx } from 'hucre/xlsx';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import type { BatchItem } from '../types/index.js';
import { findColumn, inputsOfTable, readInputTable } from './input-table.js';
import { type ResultFormat, resultsFile } from './results-file.js';

const TYPES = { order_id: 'number', name: 'string', open: 'boolean', tags: 'array' };
const SCHEMA = { properties: Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, { type }])) };

function inputsIn(text: string) {
  const table = readInputTable(text, Object.keys(TYPES));
  const places = Object.keys(TYPES).map((name) => [name, findColumn(table, name)!] as const);
  return inputsOfTable(table, new Map(places.filter(([, at]) => at !== undefined)), SCHEMA);
}

describe('a table of inputs', () => {
  it.each([
    'order_id,name\n1.5,007\n2,Total\n',
    '\uFEFFOrder ID;Name\r\n1,5;007\r\n;\r\n2; Total \r\n\r\n',
    'sep=|\rname|note|orderId\r007|a,b,c|1.5\rTotal||2',
    'Orders, by day\n\n"order_id"\t"name"\t\n1.5\t"007"\t\n2\tTotal',
  ])('reads %j', (text) => {
    expect(inputsIn(text)).toEqual([
      { order_id: 1.5, name: '007' },
      { order_id: 2, name: 'Total' },
    ]);
  });

  it('takes whole lines where it has one column, and guesses no number', () => {
    expect(inputsIn('name\nSmith, Ann\n"Lee; Bo"\n# 3')).toEqual(
      ['Smith, Ann', 'Lee; Bo', '# 3'].map((name) => ({ name })),
    );
    const unsure = ['1,000', '007', '12345678901234567890'];
    expect(inputsIn(`order_id\n${unsure.join('\n')}`)).toEqual(unsure.map((id) => ({ order_id: id })));
    expect(inputsIn('open,tags,name\nTRUE,a,\nfalse,"[""a"",""b""]",')).toEqual([
      { open: true, tags: ['a'] },
      { open: false, tags: ['a', 'b'] },
    ]);
  });

  it.each([
    ['', /needs a line that names/],
    ['name\n', /at least one row/],
    ['order_id,name\n1,"a\nb"\n2,Smith, Ann', /Line 4 has more values/],
    ['order_id,name\n1,a\n2,"b\n3,c', /Line 3 opens a quote/],
    ['order_id;name\n1.200;a', /"1.200" may be 1200 or a fraction/],
    ['name,Name ,name\na,b,c', /Columns 1 and 3/],
    [`name\n${'a\n'.repeat(10_001)}`, /more than 10000 rows/],
  ])('refuses what it cannot read: %#', (text, cause) => expect(() => inputsIn(text)).toThrow(cause));

  it('loses no row and no character', () => {
    const name = fc.string({ unit: fc.constantFrom(...'a1,;"\t\n|# '), minLength: 1 }).map((text) => `<${text}>`);
    const property = fc.property(
      fc.array(name, { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      (names, delimiter) => {
        const rows = names.map((each, at) => ({ order_id: at, name: each }));
        expect(inputsIn(Papa.unparse(rows, { delimiter }))).toEqual(rows);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('a file of results', () => {
  const ODD = '_x0041_ #N/A\u001b';
  const ITEMS: BatchItem[] = [
    { input: { name: 'a' }, result: [{ name: '=1+1' }, { name: ODD }], hasMore: true },
    { input: { name: 'b' }, result: [] },
    { input: { name: 'c' }, error: { code: 'timeout', detail: 'Too slow.' } },
  ];

  async function fileOf(format: ResultFormat, pending = 0) {
    const readPage = async (cursor = '0') => {
      const at = Number(cursor);
      const columns = { inputs: ['name'], fields: ['name'] };
      return { items: [ITEMS[at]!], next: at < 2 ? String(at + 1) : undefined, tool: '', columns, pending };
    };
    const pieces: Buffer[] = [];
    for await (const piece of resultsFile(readPage, format)) pieces.push(Buffer.from(piece));
    return Buffer.concat(pieces);
  }

  it('has every input in each format, and no formula', async () => {
    expect((await readXlsx(await fileOf('xlsx'))).sheets[0]!.rows).toEqual([
      ['input_name', 'name', 'outcome', 'detail'],
      ['a', '=1+1', 'has_more', null],
      ['a', ODD, 'has_more', null],
      ['b', null, 'no_rows', null],
      ['c', null, 'timeout', 'Too slow.'],
    ]);
    expect(String(await fileOf('csv'))).toBe(
      `input_name,name,outcome,detail\r\na,"'=1+1",has_more,\r\na,${ODD},has_more,\r\nb,,no_rows,\r\nc,,timeout,Too slow.\r\n`,
    );
    expect(
      String(await fileOf('jsonl'))
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(ITEMS);
  });

  it('is not made of a batch that runs', () => expect(fileOf('csv', 1)).rejects.toThrow(/not whole/));
});

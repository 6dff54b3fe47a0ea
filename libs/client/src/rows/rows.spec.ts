import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SampleError } from './sample-error.js';
import { parseSample } from './sample.js';
import { tellingFields } from './telling-rows.js';

const ROWS = [
  { name: 'Fern, Boston', price: 12.5 },
  { name: 'Urn', price: 1249 },
];

describe('parseSample', () => {
  it.each([
    ['JSON', JSON.stringify(ROWS)],
    ['JSON lines', ROWS.map((row) => JSON.stringify(row)).join('\n')],
    ['CSV', 'name,price\n"Fern, Boston",12.5\nUrn,"1,249.00"\n'],
    ['CSV from Windows', '\ufeffname,price\r\n"Fern, Boston",12.5\r\nUrn,1249\r\n'],
    ['typed CSV', 'name, price\n"Fern, Boston", 12.5\nUrn, 1249'],
    ['semicolons and decimal commas', 'sep=;\nname;price\nFern, Boston;12,5\nUrn;1.249,00'],
    ['a title and empty lines', 'Stock list,,\n\nname,price,\n"Fern, Boston",12.5,\n,,\nUrn,1249,\n'],
    ['fenced JSON with a comment', `\`\`\`json\n// rows\n${JSON.stringify(ROWS, null, 2)}\n\`\`\``],
    ['a total', 'name;price\nFern, Boston;1,25E+01\nUrn;1 249\nTotal;1261,5'],
    ['TSV', 'name\tprice\nFern, Boston\t12.5\nUrn\t1249'],
    ['a type in the header', 'name\tprice:number\nFern, Boston\t$12.50\nUrn\t$1,249.00'],
    ["a terminal's table", 'name          price\n------------  -----\nFern, Boston   12.5\nUrn            1249'],
    ['Markdown', '| name | price |\n| --- | --: |\n| Fern, Boston | 12.5 |\n| Urn | 1249 |'],
  ])('reads %s', (_, text) => expect(parseSample(text)).toEqual(ROWS));

  it('reads labelled lines as one record', () => {
    expect(parseSample('Name: Urn, large\nIn stock: true')).toEqual({ Name: 'Urn, large', 'In stock': true });
  });

  it('keeps as text what only looks like a number', () => {
    const text = 'zip,id,phone,year:string,note\n01234,12345678901234567890,555 123 456,1999,\n2,2,3,4,"5"" pot"';
    expect(parseSample(text)).toEqual([
      { zip: '01234', id: '12345678901234567890', phone: '555 123 456', year: '1999', note: null },
      { zip: '2', id: '2', phone: '3', year: '4', note: '5" pot' },
    ]);
  });

  it("reads debits, and a doubtful number by the table's other ones", () => {
    expect(parseSample('a;b\n1,5;1.500\n(2,25);3')).toEqual([
      { a: 1.5, b: 1500 },
      { a: -2.25, b: 3 },
    ]);
  });

  it('keeps the last 0 of a version, and says where it takes one for padding', () => {
    const notes: string[] = [];
    expect(parseSample('version,price\n1.10,12.50\n1.9,8.25', (note) => notes.push(note))).toEqual([
      { version: '1.10', price: 12.5 },
      { version: '1.9', price: 8.25 },
    ]);
    expect(notes).toEqual([expect.stringContaining('"1.10" may count'), expect.stringContaining('"price:string"')]);
  });

  it.each([
    ['version: 1.10', { version: '1.10' }],
    ['name,version\nfern,1.10\nurn,2', [{ version: '1.10' }, { version: '2' }]],
    ['name,section\nfern,1.10\nurn,1.11', [{ section: '1.10' }, { section: '1.11' }]],
    ['price: 4.00', { price: 4 }],
    ['name,price:number\nfern,1.10', [{ price: 1.1 }]],
  ])('drops the last 0 in %j only if it is shown to be padding', (text, sample) => {
    expect(parseSample(text)).toMatchObject(sample);
  });

  it.each([
    ['Country,2023,2024\nChad,18.3,19', { Country: 'Chad', 2023: 18.3, 2024: 19 }],
    ['People\n\nCountry;2023;2024\nMalta;1990;2040', { Country: 'Malta', 2023: 1990, 2024: 2040 }],
    ['Shop,2024-01\nYard,7', { Shop: 'Yard', '2024-01': 7 }],
    ['Team,1,2,3\nOwls,0,4,2', { Team: 'Owls', 1: 0, 2: 4, 3: 2 }],
    ['Q1,total\nB2,7', { Q1: 'B2', total: 7 }],
  ])('takes the figures of %j for names', (text, row) => expect(parseSample(text)).toEqual([row]));

  it('does not guess at a number that can be read two ways', () => {
    const notes: string[] = [];
    expect(parseSample('a\tb\nx\t1.249', (note) => notes.push(note))).toEqual([{ a: 'x', b: '1.249' }]);
    expect(notes).toEqual([expect.stringContaining('two ways')]);
  });

  it.each([
    [' \n', 'is empty'],
    ['name,price', 'at least one row'],
    ['Fern,12.5\nUrn,1249', '"12.5" looks like a value'],
    ['Dune,1965\nEmma,2004', '"1965" looks like a value'],
    ['A-1042,Harbour Books\nA-998,Mill', '"A-1042" looks like a value'],
    ['Ada,ada@shop.example\nBo,bo@shop.example', '"ada@shop.example" looks like a value'],
    ['Fern,sold\nUrn,open\nPot,sold', '"sold" looks like a value'],
    ['name,price\nFern, Boston,12.5', 'Line 2 of the sample has "12.5" under no name'],
    ['name,price\nUrn,1\n"Fern,12.5', 'Line 3 of the sample opens a quote'],
    ['name,name\na,b', 'two fields named "name"'],
    ['name,price:number\nUrn,ask', '"ask" under "price" is not a number'],
    ['[\n{"a": 1}\n{"a": 2}]', 'on line 3'],
    ['[[1]]', 'Row 1'],
    ['a'.repeat(1_000_001), 'too long'],
  ])('names what is wrong with sample %#', (text, cause) => expect(() => parseSample(text)).toThrow(cause));

  it('throws nothing but its own error', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab1.,;:"\t\n |#[{-', '  ') });
    const property = fc.property(text, (given) => {
      try {
        expect(parseSample(given)).toBeTypeOf('object');
      } catch (error) {
        expect(error).toBeInstanceOf(SampleError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

it("finds the fields in which a question's options differ", () => {
  const options = (...lists: (typeof ROWS | undefined)[]) => lists.map((rows) => ({ id: '', label: '', rows }));
  expect(tellingFields(options(ROWS, [ROWS[0]!, { name: 'Urn', price: 999 }], undefined))).toEqual(['price']);
  expect(tellingFields(options(ROWS, ROWS.slice(1)))).toEqual([]);
});

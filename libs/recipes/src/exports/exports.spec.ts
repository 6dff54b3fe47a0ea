import { strToU8, unzipSync, zipSync } from 'fflate';
import { writeXlsx } from 'hucre/xlsx';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { Page } from '../reading/page.js';
import { compileRows } from '../reading/rows.js';
import type { MapStep } from '../types.js';
import { MAX_UNPACKED_BYTES, workbookAsJson } from './xlsx.js';

const served = (text: string, type = 'text/csv', path = '/out') =>
  new Page({ url: `https://garden.test${path}`, text, headers: { 'content-type': type } });

function rowsOf(page: Page, path: string, fields: MapStep['fields']) {
  const collector = compileRows({ op: 'map', path, fields })({} as never);
  collector.add(page);
  return collector.rows.map((row) => row.fields);
}

const failure = (code: string, words: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(words) });

describe('the format of an answer', () => {
  it.each([
    ['a,b', 'text/plain', '/plants.csv?x=1', 'csv'],
    ['a,b', 'application/octet-stream', '/plants?format=csv', 'csv'],
    ['a,b', 'text/plain', '/plants', undefined],
    ['<!DOCTYPE html><p>Sign in', 'text/csv', '/plants.csv', undefined],
    ['{"error": 1}', 'text/plain', '/plants.csv', undefined],
    ['<?xml version="1.0"?><!-- <a> --><rss/>', 'text/html', '/', 'feed'],
    ['<?xml version="1.0"?><html/>', 'application/xhtml+xml', '/', undefined],
    ['<plants/>', 'text/xml', '/', 'xml'],
    ['<li>Fern</li>', 'text/html', '/', undefined],
  ])('%s as %s at %s', (text, type, path, format) => expect(served(text, type, path).format).toBe(format));
});

describe('CSV', () => {
  it('gives back any table, however it was saved', () => {
    let seed = 7;
    const pick = <T>(all: T[]) => all[(seed = (seed * 48271) % 2147483647) % all.length]!;
    const texts = ['Fern', '1,5', 'a;b', 'say "hi"', 'two\nlines', 'é|ü', 'x\ty', '007'];
    for (let round = 0; round < 300; round++) {
      const names = ['Name', 'Price, net', 'Bed', 'Note'].slice(0, pick([2, 3, 4]));
      const rows = Array.from({ length: pick([1, 2, 30]) }, () =>
        Object.fromEntries(names.map((name) => [name, pick(texts)])),
      );
      const [delimiter, newline] = [pick([';', '\t', '|', ',']), pick(['\n', '\r\n'])];
      const above = pick(['', '\uFEFF', `sep=${delimiter}${newline}`, `Stock list${newline}${newline}`]);
      const text = above + Papa.unparse(rows, { delimiter, newline }) + pick(['', newline]);
      expect(served(text).json, text).toEqual(rows);
    }
  });

  it('keeps a single column whole, and every column of a name', () => {
    expect(served('Name\nFern; tall\n').json).toEqual([{ Name: 'Fern; tall' }]);
    expect(served('a,a,\n1,,3\n').json).toEqual([{ a: '1', 'a 2': null, 'column 3': '3' }]);
  });

  it('is never a shorter list when it is cut off, ragged or a notice', () => {
    expect(() => served('a,b\n1,2\n3,"x').json).toThrow(failure('site_unavailable', 'cut off'));
    expect(() => served('a,b\n1,2\nError: too large').json).toThrow(failure('site_unavailable', 'cut off'));
    expect(() => served('a,b\n1,2\n3,4\n5,6,7\n').json).toThrow(failure('recipe_failed', 'row 3'));
    expect(() => rowsOf(served('Try later\n'), '$[*]', { n: '$.Name' })).toThrow(failure('recipe_failed', 'header'));
    expect(rowsOf(served('Name,Bed\n'), '$[*]', { n: '$.Name' })).toEqual([]);
    expect(() => served(`a,b\n${','.repeat(2_000_001)}`).json).toThrow(failure('limit_exceeded', 'cells'));
  });
});

describe('XML', () => {
  const xml = (text: string) => served(text, 'application/xml');
  const fields = { id: '$.@id', name: '$.name', tags: { path: '$.tag', all: true } };

  it('reads no, one and many elements by the same paths', () => {
    const read = (inner: string) => rowsOf(xml(`<bed>${inner}</bed>`), '$.bed.plant[*]', fields);
    const fern = '<plant id="1"><name lang="en">Fern &amp; co</name><tag>shade</tag></plant>';
    const row = { id: '1', name: 'Fern & co', tags: ['shade'] };
    expect(read('')).toEqual([]);
    expect(read(fern)).toEqual([row]);
    expect(read(`${fern}<plant id="2"><name><![CDATA[<Ivy>]]></name><tag>a</tag><tag k="1">b</tag></plant>`)).toEqual([
      row,
      { id: '2', name: '<Ivy>', tags: ['a', 'b'] },
    ]);
    expect(() => read('<plant><name>A</name><name>B</name></plant>')).toThrow(failure('ambiguous', 'name'));
    expect(() => rowsOf(xml('<error/>'), '$.bed.plant[*]', fields)).toThrow(failure('recipe_failed', 'finds nothing'));
  });

  it("gives a feed's texts as they are shown, and its links by what they lead to", () => {
    const entry = '<title type="html">A &amp;amp; &lt;b>B&lt;/b></title><link href="/a"/><link rel="edit" href="/e"/>';
    expect(xml(`\n<?xml version="1.0"?><feed><entry>${entry}<id>&eacute;</id></entry></feed>`).json).toEqual({
      feed: { entry: { title: 'A & B', 'title#markup': 'A &amp; <b>B</b>', link: '/a', edit: '/e', id: 'é' } },
    });
  });

  it('expands no entity, and refuses what is cut off or too deep', () => {
    const declared = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY ha "haha">]><a>&ha;</a>';
    expect(() => xml(declared).json).toThrow(failure('recipe_failed', 'entities'));
    expect(() => xml('<rss><channel><item>1</item>').json).toThrow(failure('site_unavailable', 'cut off'));
    for (const depth of [100, 50_000])
      expect(() => xml('<a>'.repeat(depth) + '</a>'.repeat(depth)).json).toThrow(failure('limit_exceeded', 'deep'));
  });
});

describe('a workbook', () => {
  const rows = [['Stock'], [], ['Name', 'Price', 'Sown'], ['Fern', 4.5, new Date('2031-03-04')], ['Ivy', null, null]];
  const written = writeXlsx({ sheets: [{ name: 'Shade', rows }] });

  it('has typed rows below its title', async () => {
    expect(JSON.parse(await workbookAsJson(await written))).toEqual({
      sheet1: [
        { Name: 'Fern', Price: 4.5, Sown: '2031-03-04' },
        { Name: 'Ivy', Price: null, Sown: null },
      ],
    });
  });

  it('is refused when it is cut off, or unpacks to too much', async () => {
    const bytes = await written;
    await expect(workbookAsJson(bytes.slice(0, -30))).rejects.toEqual(failure('site_unavailable', 'cut off'));
    const padded = zipSync({ ...unzipSync(bytes), 'a.xml': strToU8(' '.repeat(MAX_UNPACKED_BYTES + 1)) }, { level: 1 });
    await expect(workbookAsJson(padded)).rejects.toEqual(failure('limit_exceeded', 'unpacked'));
  });
});

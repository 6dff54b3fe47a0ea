import { describe, expect, it } from 'vitest';
import { parseHtml } from './html/parse.js';
import { compileRows, type Field, Page, parseJson, placesOf } from './index.js';

const pastLimit = (message: RegExp) =>
  expect.objectContaining({ code: 'limit_exceeded', message: expect.stringMatching(message) });
const pageOf = (text: string) => new Page({ url: 'http://shop.test/', text });
const SCOPE = { site: '', input: {}, session: {}, loop: {}, vars: {} };
const attributes = (count: number) => Array.from({ length: count }, (_, at) => `a${at}`).join(' ');

describe('a page that is small to send', () => {
  it.each([
    ['elements', '<p>'.repeat(500_001), /500000 elements/],
    ['reopened tags', `<p><b ${attributes(1000)}>${'<p>x'.repeat(2001)}`, /2000000 attributes/],
    ['words outside cells', `<table>${'a '.repeat(100_010)}`, /between the cells/],
  ])('is refused for its many %s', (_, html, message) => {
    expect(() => parseHtml(html)).toThrow(pastLimit(message));
  });

  it('is refused for its many JSON values or rows', () => {
    expect(() => parseJson(`[${'{},'.repeat(1_000_000)}0]`)).toThrow(pastLimit(/2000000 values/));
    const page = pageOf(`[${'1,'.repeat(200_000)}1]`);
    expect(() => placesOf({ op: 'map', path: '$[*]' }, page)).toThrow(pastLimit(/200000 rows/));
  });

  it('cannot keep a selector or a path busy, and leaves the next page its whole allowance', () => {
    const nested = pageOf('<div>'.repeat(990));
    expect(() => placesOf({ op: 'select', rows: 'table div div div div' }, nested)).toThrow(pastLimit(/steps/));
    const json = pageOf(`${'{"a":'.repeat(250)}{}${'}'.repeat(250)}`);
    expect(() => placesOf({ op: 'map', path: '$..a..a..a..a..a' }, json)).toThrow(pastLimit(/steps/));
    expect(placesOf({ op: 'select', rows: 'div div' }, nested)).toHaveLength(989);
  });

  it('cannot multiply its text by nesting rows, or by a heading that all rows share', () => {
    const text = 'x'.repeat(100_000);
    const read = (rows: string, field: Field, html: string) => () =>
      compileRows({ op: 'select', rows, fields: { field } })(SCOPE).add(pageOf(html));
    expect(read('div', ':scope > div', '<div>'.repeat(900) + text)).toThrow(pastLimit(/steps/));
    expect(read('p', { before: 'h1' }, `<h1>${text}</h1>${'<p>'.repeat(900)}`)).toThrow(pastLimit(/steps/));
  });
});

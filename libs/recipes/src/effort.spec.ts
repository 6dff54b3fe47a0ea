import { selectAll as librarySelectAll } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import fc from 'fast-check';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { describe, expect, it } from 'vitest';
import { parseHtml } from './html/parse.js';
import { compileRows, type Field, Page, parseJson, placesOf, selectAll } from './index.js';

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

it('counts places in a long list within the limit of steps', () => {
  const list = parseHtml(`<ul>${'<li>'.repeat(30_000)}`);
  expect(selectAll('li:nth-child(n+2):nth-last-of-type(odd)', list)).toHaveLength(15_000);
});

it("builds the library's own tree, and selects as the library does", () => {
  const piece = fc.constantFrom(
    ...'<p>|<b x=1>|</b>|<i>|<table>|<td>|</table>|<body y=2>|<br>|<!---->|a b| |&amp;'.split('|'),
  );
  const pseudo = fc.constantFrom('nth-child', 'nth-last-child', 'nth-of-type', 'nth-last-of-type');
  const formula = fc.constantFrom('2', 'odd', '-n+3', '3n + 1', '2 of p');
  const outline = (node: AnyNode): unknown =>
    'children' in node ? [node.type, { ...(node as Element).attribs }, node.children.map(outline)] : node.data;
  const agrees = fc.property(
    fc.array(piece, { maxLength: 200, size: 'max' }),
    pseudo,
    formula,
    (pieces, name, rule) => {
      const document = parseHtml(pieces.join(''));
      expect(outline(document)).toEqual(outline(parse(pieces.join(''), { treeAdapter: adapter })));
      fc.pre(name.endsWith('child') || !rule.includes('of'));
      const css = `body :${name}(${rule}), b + i`;
      const [ours, theirs] = [selectAll(css, document), librarySelectAll(css, document.children)];
      expect(ours.length === theirs.length && ours.every((element, at) => element === theirs[at])).toBe(true);
    },
  );
  fc.assert(agrees, { seed: 1 });
});

import { describe, expect, it } from 'vitest';
import { compileField, type Field, type Json, linesOf, Page, selectAll, tableCells, textOf } from '../index.js';
import { failureOf, pageOf, readPage, readRows, SITE } from '../testing/fixtures.js';

describe('text', () => {
  it('is what a browser shows', () => {
    const { html } = pageOf(`<title>T</title><p>a<b>b</b>\n c<br>d&nbsp;</p><script>x</script><i hidden>x</i>
      <i style="display: none">x</i><template>x</template><table><td>e<td>f</table><pre>g\n  h</pre>`);
    expect(linesOf(html)).toBe('ab c\nd\ne\nf\ng\nh');
    expect(textOf(html)).toBe('ab c d e f g h');
    expect(textOf(selectAll('title', html))).toBe('T');
  });

  it('refuses absurd nesting and reads deep nesting', () => {
    expect(failureOf(() => pageOf('<div>'.repeat(100_000)).html)).toMatch(/^limit_exceeded: the HTML is nested/);
    expect(readPage(`${'<div>'.repeat(990)}<b>A</b>1`, { label: 'A' })).toBe('1');
  });
});

describe('css', () => {
  const html = `<base href="/shop/"><p class=e></p><p class=v>by <b>Ann</b> today<br>Code: 7</p>
    <a href=1 aria-label="Previous">‹</a><a href=2 aria-label="Next page">›</a><script>var token = "t1";</script>`;
  const pattern = (source: string) => [{ op: 'pattern' as const, pattern: source }];

  it.each<[Field, Json | undefined]>([
    ['p', 'by Ann today Code: 7'],
    ['.e', null],
    ['.none', undefined],
    [{ css: '.v', own: true }, 'by today Code: 7'],
    [{ css: 'p', attribute: 'id' }, undefined],
    [{ css: 'p', transforms: pattern('(?m)^Code: (.*)$') }, '7'],
    [{ css: 'p', transforms: pattern('nowhere') }, undefined],
    [{ css: '.e', transforms: pattern('No results') }, undefined],
    [{ css: 'script', transforms: pattern('token = "(.*?)"') }, 't1'],
    [{ css: 'a', named: '^Next', attribute: 'href', transforms: [{ op: 'url' }] }, `${SITE}/shop/2`],
  ])('reads %j', (field, value) => expect(readPage(html, field)).toBe(value));

  it('looks below a row, and from it with :scope', () => {
    const list = '<div class=r><div><b>deep</b></div><b>1</b></div><div class=r><b>2</b></div>';
    expect(readRows(list, '.r', ':scope > b')).toEqual(['1', '2']);
    expect(readRows(list, '.r', 'div')).toEqual(['deep', undefined]);
  });

  it('matches the nodes of a run themselves, even when there is one', () => {
    const list = '<h3>A</h3>loose<p>1</p><h3>B</h3><section><h3>C</h3><p>3</p></section>';
    expect(readRows(list, 'h3', 'h3', true)).toEqual(['A', 'B', 'C']);
    expect(readRows(list, 'h3', 'p', true)).toEqual(['1', undefined, '3']);
    expect(readRows(list, 'h3', {}, true)).toEqual(['A loose 1', 'B', 'C 3']);
  });

  it('finds the nearest earlier or enclosing match', () => {
    const list = '<p>0</p><h2>A</h2><p>1</p><div id=d><h2>B</h2><p>2</p></div>';
    expect(readRows(list, 'p', { before: 'h2' })).toEqual([undefined, 'A', 'B']);
    expect(readRows(list, 'p', { before: 'div', attribute: 'id' })).toEqual([undefined, undefined, 'd']);
  });
});

describe('column', () => {
  const table = `<table><thead><tr><th rowspan=2>Team ▲<th colspan=2>Score<tr><th>Won<th>Lost</thead>
    <tr><td rowspan=2>A<td>1<td>2<tr><td>3<td>4<tr><td>B<td colspan=2>none<tr><td>C</table>`;

  it('counts merged cells, and finds no data in the header', () => {
    expect(readRows(table, 'tbody tr', { column: 'Team ▼' })).toEqual(['A', 'A', 'B', 'C']);
    expect(readRows(table, 'tr', { column: 'Lost' })).toEqual([undefined, undefined, '2', '4', 'none', undefined]);
    expect(readRows(table, 'tbody tr', { column: 1 })).toEqual(['1', '3', 'none', undefined]);
    const cells = tableCells(selectAll('tbody tr', pageOf(table).html)[1]!);
    expect(cells.map(({ header, cell }) => `${header}=${textOf(cell)}`)).toEqual(['Team=A', 'Won=3', 'Lost=4']);
  });

  it('takes the first row of a table without headers for one', () => {
    expect(readRows('<table><tr><th>A<th>B<tr><td>1<td>2</table>', 'tr', { column: 'B' })).toEqual([undefined, '2']);
    expect(readRows('<table><tr><th>A<td>B<tr><td>1<td>2</table>', 'tr', { column: 'B' })).toEqual([undefined, '2']);
  });
});

describe('label', () => {
  it.each([
    ['<a>Phone</a><a>Fax</a><table><tr><th><span>Phone</span><i></i><td>1</table>', '1'],
    ['<dl><dt>Phone:<dd>1<dt>Fax<dd>2</dl>', '1'],
    ['<div><div><b>Phone</b></div><div>1</div></div>', '1'],
    ['<p><b>Phone</b>: 1 <i>home</i><br><b>Fax</b>: 2</p>', '1 home'],
    ['<p><b>Phone:</b> 1 <b>Fax:</b> 2</p>', '1'],
    ['<p><b>Phone</b><br>1</p>', '1'],
    ['<table><tr><th>Phone<td><tr><th>Fax<td>2</table>', null],
    ['<dl><dt>Phone<dt>Fax<dd>2</dl>', null],
    ['<p><b>Phone:</b></p><p><b>Fax:</b> 2</p>', null],
    ['<div><span>Phone</span><span></span></div><div>Fax</div>', null],
    ['<table><tr><th>Phone<th>Fax<tr><td>1<td>2</table>', undefined],
    ['<p>Phone home</p><p>1</p>', undefined],
  ])('reads %s', (html, value) => expect(readPage(html, { label: 'Phone' })).toBe(value));

  it('stays inside its row', () => {
    expect(readRows('<li><b>Age</b></li><li><b>Age</b> 3</li>', 'li', { label: 'Age' })).toEqual([null, '3']);
  });
});

describe('JSON', () => {
  it.each<[Field, Json | undefined]>([
    ['$.text', ' a  b'],
    ['$.empty', null],
    ['$.no', false],
    ['$.gone', undefined],
    ['$.tags[*].n', [1, 2]],
    ['$..n', 1],
  ])('reads %j', (field, value) => {
    expect(readPage({ text: ' a  b', empty: '', no: false, tags: [{ n: 1 }, { n: 2 }] }, field)).toEqual(value);
  });

  it('reads JSON inside a page or a row', () => {
    const html = `<script>if (state) go()</script><script>state = {"a":"};"}; more = JSON.parse("{\\"a\\":2}")</script>
      <li data-x='{"a":3}'><li data-x='{"a":4}'>`;
    const after = (text: string) => readPage(html, { path: '$.a', embedded: { css: 'script', after: text } });
    expect(['state', 'more', 'gone'].map(after)).toEqual(['};', 2, undefined]);
    expect(readRows(html, 'li', { path: '$.a', embedded: { css: 'li', attribute: 'data-x' } })).toEqual([3, 4]);
  });
});

it('reads headers and cookies', () => {
  const page = new Page({ url: SITE, text: '', headers: { 'X-Total': '3' }, cookies: () => ({ csrf: 'c' }) });
  const fields = [{ header: 'x-TOTAL' }, { cookie: 'csrf' }, { cookie: 'constructor' }];
  expect(fields.map((field) => compileField(field)({ page }))).toEqual(['3', 'c', undefined]);
});

it('reads the value of an option without one as a browser sends it', () => {
  const page = new Page({ url: 'https://garden.test/', text: '<select><option value="">Any<option>Shade</select>' });
  expect(compileField({ css: 'option', attribute: 'value', nth: 1 })({ page })).toBe('Shade');
});

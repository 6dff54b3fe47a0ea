import { expect, it } from 'vitest';
import { compileRows, embeddedJson, type Field, type Json, parseRecipe } from '../index.js';
import { failureOf, pageOf, readPage, scope } from '../testing/fixtures.js';

it.each<[string, Field, Json]>([
  ['<li>a<ul><li>b</ul><li> <li>c', { css: 'li', all: true }, ['a b', 'c']],
  ['<p><b>Sizes:</b> 1, 2</p>', { label: 'Sizes', all: true, split: ',', transforms: [{ op: 'number' }] }, [1, 2]],
  ['<dl><dt>By<dd>Ann<dd>Bo<dt>In<dd>Oslo</dl>', { section: 'By', all: true, css: 'dd' }, ['Ann', 'Bo']],
  ['<p><b>Ann</b></p>', { css: 'p', fields: { name: 'b', age: 'i' } }, { name: 'Ann', age: null }],
  ['<img src="wait.gif" data-src="/a.jpg">', { css: 'img', image: true }, '/a.jpg'],
  [
    '<script type="application/ld+json">{"@type": "Hut", "name": "The\nLoft",}</script>',
    { linked: 'Hut.name' },
    'The Loft',
  ],
])('reads %s', (html, field, value) => expect(readPage(html, field)).toEqual(value));

it('fails over an entry that its pattern does not match, and does not drop it', () => {
  const field: Field = { css: 'li', all: true, transforms: [{ op: 'pattern', pattern: '^#(.+)' }] };
  expect(failureOf(() => readPage('<li>#a<li>b', field))).toMatch(/^recipe_failed: the entry "b"/);
});

it('gives a row without entries an empty list, which alone makes no row', () => {
  const fields = { name: 'b', tags: { css: 'i', all: true }, rooms: { section: 'Rooms', all: true } };
  const collector = compileRows({ op: 'select', rows: 'p', fields })(scope());
  collector.add(pageOf('<p><b>Loft</b><p>Advertisement'));
  expect(collector.rows.map((row) => row.fields)).toEqual([{ name: 'Loft', tags: [], rooms: [] }]);
});

it.each<[Field, string]>([
  [{ css: 'p', split: ',' }, '"split" needs "all"'],
  [{ css: 'p', all: true, fields: { name: 'b[' } }, 'fields.name'],
  [{ linked: 'Hut.name', css: 'p' }, 'cannot be used together'],
])('refuses the reader %j', (field, problem) => {
  const steps = [
    { op: 'http', url: '{{site}}/' },
    { op: 'select', fields: { field } },
  ];
  expect(failureOf(() => parseRecipe({ strategy: 'html_fetch', steps }))).toContain(problem);
});

it('ends a payload that refers to itself, and refuses one that doubles without end', () => {
  const read = (flat: Json): Json | undefined =>
    embeddedJson(pageOf(`<script>${JSON.stringify(flat)}</script>`), { css: 'script', format: 'devalue' });
  expect(read([{ self: 0, name: 1 }, 'Loft'])).toEqual({ self: null, name: 'Loft' });
  expect(failureOf(() => read(Array.from({ length: 40 }, (_, at) => [at + 1, at + 1])))).toMatch(/^limit_exceeded/);
});

import { expect, it } from 'vitest';
import { compileField, Page, type Json } from '#recipes';
import { metadataReaders } from './metadata-readers.js';

const pageOf = (head: string): Page => new Page({ url: 'https://hut.example/', text: `<head>${head}</head><p>Hello` });
const block = (json: Json): string => `<script type="application/ld+json">${JSON.stringify(json)}</script>`;

function carriedOver(example: string, field: string, value: Json, other: string): Json | undefined {
  const [best] = metadataReaders(pageOf(example), field, value);
  return compileField(best!.reader)({ page: pageOf(other) });
}

const SITE = block({ '@type': 'WebSite', name: 'Huts' });
const EXAMPLE =
  SITE +
  block({ '@type': 'HowTo', name: 'Tie a knot', author: { '@type': 'Person', name: 'Ann' }, step: ['Loop', 'Pull'] });

it.each<[string, Json]>([
  ['a text', { '@type': 'HowTo', author: 'Bo &amp; <b>Co</b>' }],
  ['a list', [{ '@type': ['Article', 'https://schema.org/HowTo'], author: [{ name: 'Bo & Co' }] }]],
  [
    'a reference',
    {
      '@graph': [
        { '@id': '#bo', name: 'Bo & Co' },
        { '@type': 'HowTo', author: { '@id': '#bo' } },
      ],
    },
  ],
])('finds a property by type in any block, where it has become %s', (_, json) => {
  expect(carriedOver(EXAMPLE, 'author', 'Ann', block(json) + SITE)).toBe('Bo & Co');
});

it('joins the sections of a list', () => {
  const section = (...texts: string[]): Json => ({
    name: 'Part',
    itemListElement: texts.map((text) => ({ name: 'Step', text })),
  });
  const other = block({ '@type': 'HowTo', step: [section('Cut', 'Fold'), section('Glue')] });
  expect(carriedOver(EXAMPLE, 'steps', ['Loop'], other)).toEqual(['Cut', 'Fold', 'Glue']);
});

it('takes nothing from another thing of the same type', () => {
  const other = block([
    { '@type': 'HowTo', name: 'Pitch a tent' },
    { '@type': 'HowTo', name: 'See also', author: 'Eve' },
  ]);
  expect(carriedOver(EXAMPLE, 'author', 'Ann', other)).toBeUndefined();
});

it('reads a tag in the head, and data that a script is handed', () => {
  const price = (amount: string): string => `<meta property="hut:price" content="${amount}">`;
  expect(carriedOver(price('12.50'), 'price', 12.5, price('7.00'))).toBe(7);
  const state = (code: string): string => `<script>window.state = {"hut": {"code": "${code}"}}</script>`;
  expect(carriedOver(state('H-12'), 'code', 'H-12', state('H-99'))).toBe('H-99');
});

it("reads a thing that has only one of the example's types", () => {
  const example = block({ '@type': ['Car', 'Product'], sku: 'C-1' });
  expect(carriedOver(example, 'sku', 'C-1', block({ '@type': 'Product', sku: 'P-2' }))).toBe('P-2');
});

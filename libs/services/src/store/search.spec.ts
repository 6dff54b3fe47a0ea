import { expect, it } from 'vitest';
import { search } from './search.js';

const ITEMS = [
  ['shop_list_orders', 'Lists the orders of the shop.'],
  ['shop_list_products', 'Lists the products, in the order of their prices.'],
  ['clock_add_city', 'Adds a city such as São Paulo to the clock.'],
];
const found = (query: string) => search(ITEMS, query, (texts) => texts).map(([name]) => name);

it('puts a match in the name, and one of a rare word, first', () => {
  expect(found('order')).toEqual(['shop_list_orders', 'shop_list_products']);
  expect(found('list the prices')[0]).toBe('shop_list_products');
});

it.each(['cities', 'SAO', 'clo'])('finds a word by %s', (query) => {
  expect(found(query)).toEqual(['clock_add_city']);
});

it('finds a word by each of its starts', () => {
  for (const word of ['currencies', 'Notes', 'address', 'uses']) {
    const starts = [...word].map((_, at) => word.slice(0, at + 1));
    expect(starts.filter((start) => search([word, 'other'], start, (text) => [text]).join() !== word)).toEqual([]);
  }
});

it('takes a short word for a start only at the end of the query', () => {
  expect([found('pr'), found('pr heron')]).toEqual([['shop_list_products'], []]);
});

it('gives everything for no words, and nothing for unknown ones', () => {
  expect([found(' ').length, found('heron'), found('.*')]).toEqual([3, [], []]);
});

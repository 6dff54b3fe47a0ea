import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { linksOf, valuesInPlaceOf } from './links.js';

test('a page below an example that has a slash is no other value', () => {
  const url = 'https://nursery.test/kinds/fern/dwarf';
  const paths = ['rose/wild', 'moss', 'fern/dwarf/photos/2'];
  const page = new Page({ url, text: paths.map((path) => `<a href="/kinds/${path}">See</a>`).join('') });
  expect(valuesInPlaceOf('fern/dwarf', new URL(url), linksOf(page))).toEqual(['rose/wild', 'moss']);
});

test('a view that every page has below it is no other value, unless it is a number', () => {
  const url = 'https://nursery.test/kinds/fern/';
  const paths = ['moss/', 'verlauf/', 'fern/verlauf/', '2/', 'fern/2/'];
  const page = new Page({ url, text: paths.map((path) => `<a href="/kinds/${path}">See</a>`).join('') });
  expect(valuesInPlaceOf('fern', new URL(url), linksOf(page))).toEqual(['moss', '2']);
});

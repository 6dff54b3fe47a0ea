// What a programmer would write with cheerio: its defaults, a kept-alive connection, and no checks.
import { load } from 'cheerio';
import { request } from 'undici';

const priceIn = (text) => Number(text.slice(1));

const READERS = {
  table: ($) =>
    $('#plants > tbody > tr')
      .toArray()
      .map((row) => {
        const cells = $(row).children();
        const [code, name, grower, state, price] = [0, 1, 2, 3, 4].map((column) => cells.eq(column).text());
        return { code, name, grower, state, price: priceIn(price) };
      }),
  cards: ($) =>
    $('article.card')
      .toArray()
      .map((element) => {
        const card = $(element);
        const textOf = (css) => card.find(css).text();
        const [code, name, grower, state, price] = ['.code', 'h3', '.grower', '.badge', '.price'].map(textOf);
        return { code, name, grower, state, price: priceIn(price) };
      }),
};

export async function readWithCheerio(origin, layout, { category }) {
  const { body } = await request(`${origin}/${layout}?category=${encodeURIComponent(category)}`);
  return READERS[layout](load(await body.text()));
}

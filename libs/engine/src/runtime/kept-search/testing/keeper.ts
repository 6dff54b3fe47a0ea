import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { Recipe, SelectStep } from '#recipes';
import { redirect, replay, startEngine, startSite, toolAt } from '../../testing/site.js';

export const WORDS = ['oak', 'elm', 'ash'];
export const session = { cookies: [], values: {}, headers: { authorization: 'one login' } };
export const select: SelectStep = { op: 'select', rows: 'li', fields: { name: {} } };
export const [query, paginate] = [{ q: '{{input.q}}' }, { next: { css: 'a' } }];
export const byLink = replay({ op: 'http', url: '{{site}}/', query, paginate }, select);
export const rowsOf = (word: string) => [1, 2].map((page) => ({ name: `${word} ${page}` }));

/** It keeps one search, as a site does for one session. */
export async function startKeeper(recipe: Recipe, linksCarry = false) {
  const seen = { search: '', open: 0, mostOpen: 0 };
  const site = await startSite({
    '*': async ({ path, query: { q, page = '1' } }) => {
      const word = (seen.search = q ?? seen.search);
      seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
      await sleep(10);
      seen.open--;
      if (path === '/search') return redirect('/');
      return `<li>${word} ${page}</li>${page === '1' ? `<a href="/?page=2${linksCarry ? `&q=${word}` : ''}">On</a>` : ''}`;
    },
  });
  const tool = toolAt(site, recipe, { outputSchema: { type: 'array' }, examples: [{ q: 'oak' }] });
  return { seen, tool, options: { ...site.access, session } };
}

export async function expectOwnRows(recipe: Recipe) {
  const { tool, options } = await startKeeper(recipe);
  const loaded = startEngine().load(tool);
  const results = await Promise.all(WORDS.map(async (q) => (await loaded.call({ q }, options)).result));
  expect(results).toEqual(WORDS.map(rowsOf));
}

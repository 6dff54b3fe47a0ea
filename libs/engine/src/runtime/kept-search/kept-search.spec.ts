import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import type { Recipe, SelectStep } from '#recipes';
import { withChecks } from '../../verify/learn-checks.js';
import { redirect, replay, script, startEngine, startSite, toolAt } from '../testing/site.js';
import type { LockAmongProcesses } from './turns.js';

const WORDS = ['oak', 'elm', 'ash'];
const session = { cookies: [], values: {}, headers: { authorization: 'one login' } };
const select: SelectStep = { op: 'select', rows: 'li', fields: { name: {} } };
const [query, paginate] = [{ q: '{{input.q}}' }, { next: { css: 'a' } }];
const byLink = replay({ op: 'http', url: '{{site}}/', query, paginate }, select);
const rowsOf = (word: string) => [1, 2].map((page) => ({ name: `${word} ${page}` }));

/** It keeps one search, as a site does for one session. */
async function startKeeper(recipe: Recipe, linksCarry = false) {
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

test.each<[string, Recipe]>([
  ['links that lack it', byLink],
  ['a redirect that drops it', replay({ op: 'http', url: '{{site}}/search', query, paginate }, select)],
  [
    'a request of its own',
    replay({ op: 'http', url: '{{site}}/', query }, { op: 'http', url: '{{site}}/', paginate }, select),
  ],
  ['the browser', script({ op: 'goto', url: '{{site}}/', query }, { op: 'read', paginate }, select)],
])("with %s, no call gets the rows of another's search", async (_, recipe) => {
  const { tool, options } = await startKeeper(recipe);
  const loaded = startEngine().load(tool);
  const results = await Promise.all(WORDS.map(async (q) => (await loaded.call({ q }, options)).result));
  expect(results).toEqual(WORDS.map(rowsOf));
});

test('calls whose every request has the search run side by side', async () => {
  const { seen, tool, options } = await startKeeper(byLink, true);
  const loaded = startEngine().load(tool);
  await Promise.all(WORDS.map((q) => loaded.call({ q }, options)));
  expect(seen.mostOpen).toBeGreaterThan(1);
});

test('a build learns that the search is kept, and other processes take turns from their first request', async () => {
  const { tool, options } = await startKeeper(byLink);
  const sessions = { current: async () => session, renew: async () => session };
  const built = await withChecks(tool, [], { ...options, engine: startEngine(), sessions, report: () => undefined });
  const inTurn = pLimit(1);
  const lockAmongProcesses: LockAmongProcesses = () =>
    new Promise((taken) => void inTurn(() => new Promise<void>((unlock) => taken(unlock))));
  const checks = { keepsSearch: built.checks!.keepsSearch };
  const call = (q: string) =>
    startEngine({ lockAmongProcesses })
      .load({ ...tool, checks })
      .call({ q }, options);
  expect(await Promise.all(WORDS.map(call))).toMatchObject(
    WORDS.map((word) => ({ result: rowsOf(word), meta: { requests: 2 } })),
  );
});

test('a call that sends no search does not get the last one', async () => {
  const { tool, options } = await startKeeper(byLink);
  const engine = startEngine();
  await engine.load(tool).call({ q: 'elm' }, options);
  const unfiltered = { ...tool, examples: [{}], recipe: replay({ op: 'http', url: '{{site}}/', paginate }, select) };
  expect((await engine.load(unfiltered).call({}, options)).result).toEqual([{ name: '1' }, { name: '2' }]);
});

import { afterAll, expect, test } from 'vitest';
import type { Recipe, Row } from '#recipes';
import { callerOf } from '../probe/calls.js';
import { Engine } from '../runtime/engine.js';
import { framed, RECIPES, startLedger } from '../runtime/testing/ledger.js';
import { goodResultOf } from './good-result.js';
import { Memories } from './memories.js';
import { shrinkage } from './shrinkage.js';

const engine = new Engine({ limits: { rereadMs: 1 } });
afterAll(() => engine.close());

async function startRepair(hasResults = true) {
  const ledger = await startLedger(engine, RECIPES.flag);
  const { tool, context, call } = ledger;
  const input = { q: 'south' };
  const results = hasResults ? [goodResultOf(input, (await call()).result as Row[])] : [];
  const request = { tool, results, failure: { input, reason: 'it failed' } };
  const objectionTo = (recipe: Recipe) => {
    const repair = { ...tool, recipe };
    return shrinkage(request, repair, new Memories(request), callerOf(repair, context), context);
  };
  return { ...ledger, objectionTo };
}

test('a repair that has lost its paging is refused, and one that reads all is not', async () => {
  const { objectionTo } = await startRepair();
  expect(await objectionTo(RECIPES.unpaged)).toMatch('10 rows where there were 45');
  expect(await objectionTo(RECIPES.link)).toBeUndefined();
});

test('without old results, a repair must get further than the old version does', async () => {
  const { objectionTo, state } = await startRepair(false);
  state.spoil = (_, { path, query }) => (path === '/json' && Number(query.page) > 2 ? { items: [] } : undefined);
  expect(await objectionTo(RECIPES.counter)).toMatch('20 rows of a list that the site shows to go on');
  expect(await objectionTo(RECIPES.flag)).toMatch('breaks off too');
  expect(await objectionTo(RECIPES.link)).toBeUndefined();
});

test('a repair may give less where the site is seen to have less', async () => {
  const { objectionTo, lists, spoilPage } = await startRepair();
  const all = lists.south!;
  for (const left of [all.slice(0, 33), all.filter((_, at) => at < 25 || at >= 40), []]) {
    lists.south = left;
    expect(await objectionTo(RECIPES.link)).toBeUndefined();
  }
  spoilPage(1, () => framed('<p>Back soon</p>'));
  expect(await objectionTo(RECIPES.link)).toMatch('which had rows');
});

import { describe, expect, test } from 'vitest';
import type { MapStep, Recipe } from '#recipes';
import { expectFailure, replay, Reply } from './testing/site.js';
import { api, fallback, map, readRows, startTool } from './testing/small-tool.js';

test.each<Recipe>([
  { strategy: 'official_api', steps: [api, map] },
  { strategy: 'http_replay', steps: [api, map] },
  { strategy: 'html_fetch', steps: [{ op: 'http', url: '{{site}}/' }, readRows] },
  fallback,
])('$strategy answers', async (recipe) => {
  const { call } = await startTool(() => [{ id: 7 }], { recipe });
  const meta = { strategy: recipe.strategy, requests: 1, hasMore: false };
  expect(await call({ q: 'a' })).toEqual({ result: [{ id: 7 }], meta });
});

describe('the fallback', () => {
  const examples = [{ q: 'tea' }];

  test('answers for a broken recipe, unless it is switched off', async () => {
    const { call } = await startTool(() => new Reply(404), { fallback, examples });
    const meta = { strategy: 'browser_script', fallbackReason: expect.stringContaining('404') };
    expect(await call({ q: 'a' })).toMatchObject({ result: [{ id: 7 }], meta });
    await expectFailure(call({ q: 'a' }, { fallback: false }), 'recipe_failed');
  });

  test('that is in doubt leaves the recipe failed, so that it is healed', async () => {
    const doubting = { op: 'select', rows: 'li', fields: { id: { css: 'b', rivals: [{ css: 'i' }] } } } as const;
    const steps = [fallback.steps[0]!, doubting];
    const { call } = await startTool(
      () => new Reply(405),
      { fallback: { ...fallback, steps }, examples },
      '<li><b>1</b><i>2</i>',
    );
    await expectFailure(call({ q: 'a' }), 'recipe_failed', /browser failed too.*can be read as/);
  });

  test('is checked alike, and its failure is told with the first', async () => {
    const { call } = await startTool(() => new Reply(405), { fallback, examples }, '<p>A new design');
    await expectFailure(call({ q: 'a' }), 'recipe_failed', /answered 405.*browser failed too.*found no rows/);
  });

  test.each([
    [503, 'site_unavailable'],
    [401, 'signed_out'],
    [404, 'not_found'],
    [422, 'invalid_input'],
  ])('is not tried after %i', async (status, code) => {
    const { call, site } = await startTool(() => new Reply(status), { fallback });
    await expectFailure(call({ q: 'a' }), code);
    expect(site.visits.filter(({ path }) => path !== '/api')).toEqual([]);
  });
});

test('two members that differ are settled by the page, or end the call with both values', async () => {
  const guarded: MapStep = { ...map, fields: { id: { path: '$.id', rivals: [{ path: '$.number' }] } } };
  const { call } = await startTool(() => [{ id: 7, number: 8 }], { recipe: replay(api, guarded), fallback }, '<li>8');
  const { result, meta } = await call({ q: 'a' });
  expect([result, meta.fallbackReason]).toEqual([[{ id: 8 }], undefined]);
  await expectFailure(call({ q: 'a' }, { fallback: false }), 'ambiguous', 'as 7 or as 8');
});

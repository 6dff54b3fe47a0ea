import { expect, test } from 'vitest';
import type { HttpStep } from '#recipes';
import { replay, startEngine, startSite, toolAt } from '../runtime/testing/site.js';
import { withOldSteps } from './fewest-changes.js';

test('an old request that still works is put back, unless it sends a value that the new one does without', async () => {
  const site = await startSite({ '*': () => [{ id: 1 }] });
  const recipeOf = (step: Partial<HttpStep>) =>
    replay({ op: 'http', url: '{{site}}/rows', ...step }, { op: 'map', path: '$[*]', fields: { id: '$.id' } });
  const context = { ...site.access, engine: startEngine(), report: () => undefined };
  const healed = async (old: Partial<HttpStep>) =>
    (await withOldSteps(recipeOf(old), toolAt(site, recipeOf({})), [{}], context))?.recipe;

  expect(await healed({ url: '{{site}}/old' })).toEqual(recipeOf({ url: '{{site}}/old' }));
  expect(await healed({ headers: { 'x-brama': 'open sesame' } })).toBeUndefined();
  expect(await healed({ query: { pin: '4711' } })).toBeUndefined();
});

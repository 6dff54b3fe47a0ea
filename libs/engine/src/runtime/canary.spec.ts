import { expect, test } from 'vitest';
import { type JsonObject, ToolError } from '#recipes';
import { requireCanary } from './canary.js';
import { expectFailure } from './testing/site.js';

const confirm = (recent: JsonObject, example: () => boolean) =>
  requireCanary('no rows', { bed: 'new' }, [{ bed: 'old' }], async (input) => input === recent || example(), recent);

test('a recent input vouches only for its own view, and not against an example that fails', async () => {
  await expect(confirm({ bed: 'recent' }, () => false)).resolves.toBeUndefined();
  await expectFailure(
    confirm({}, () => false),
    'recipe_failed',
    /has none either/,
  );
  const broken = () => {
    throw new ToolError('recipe_failed', 'the path finds nothing');
  };
  await expectFailure(confirm({ bed: 'recent' }, broken), 'recipe_failed', /the path finds nothing/);
});

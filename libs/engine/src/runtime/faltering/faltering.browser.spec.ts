import { afterAll, describe, expect, test, vi } from 'vitest';
import type { Recipe } from '#recipes';
import { Engine } from '../engine.js';
import { RECIPES, type Spoil, startLedger } from '../testing/ledger.js';
import { replay, script, startEngine, startSite } from '../testing/site.js';
import { cutWithoutLength, emptyData, notice } from '../testing/spoils.js';

const engine = new Engine({ limits: { rereadMs: 1 } });
afterAll(() => engine.close());

const { flag, browserLink, browserButton } = RECIPES;

describe('the browser', () => {
  test.each<[string, number, Spoil]>([
    ['an empty page 3', 3, emptyData],
    ['a notice in place of page 1', 1, notice],
  ])('does not answer with what its script drew before %s', async (_, page, spoil) => {
    const { spoilPage, call } = await startLedger(engine, flag, { fallback: browserButton });
    spoilPage(page, spoil);
    await expect(call()).rejects.toThrow(/The browser failed too(?!.*cannot be started)/);
  });

  test.each<[string, Recipe, Spoil]>([
    ['a page that is cut off', browserLink, cutWithoutLength],
    ['an empty answer to its script', browserButton, emptyData],
  ])('reads again after %s', async (_, recipe, spoil) => {
    const { lists, spoilPage, call } = await startLedger(engine, recipe);
    spoilPage(3, spoil, 1, 'north');
    expect((await call('north')).result).toEqual(lists.north);
  });

  test("has the language of plain requests, and UTC whatever the machine's zone is", async () => {
    vi.stubEnv('TZ', 'Asia/Kolkata');
    const site = await startSite({
      '/': () =>
        '<p></p><script>document.querySelector("p").append(Intl.DateTimeFormat().resolvedOptions().timeZone)</script>',
    });
    const [own, url, options] = [startEngine(), '{{site}}/', { ...site.access, input: {} }];
    const drawn = own.run(
      script({ op: 'goto', url }, { op: 'read' }, { op: 'select', fields: { zone: 'p' } }),
      options,
    );
    expect((await drawn.finally(vi.unstubAllEnvs)).rows).toEqual([{ zone: 'UTC' }]);
    await own.run(replay({ op: 'http', url }), options);
    const [browser, plain] = site.visits.map(({ headers }) => headers['accept-language']);
    expect(plain).toBe(browser);
  });
});

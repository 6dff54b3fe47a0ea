import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import type { JsonObject, Recipe, Step } from '#recipes';
import { withChecks } from '../../verify/learn-checks.js';
import { WriteTool } from '../../write/write-tool.js';
import { replay, startEngine, startSite, toolAt } from '../testing/site.js';
import {
  byLink,
  expectOwnRows,
  paginate,
  query,
  rowsOf,
  select,
  session,
  startKeeper,
  WORDS,
} from './testing/keeper.js';
import type { LockAmongProcesses } from './turns.js';

test.each<[string, Recipe]>([
  ['links that lack it', byLink],
  ['a redirect that drops it', replay({ op: 'http', url: '{{site}}/search', query, paginate }, select)],
  [
    'a request of its own',
    replay({ op: 'http', url: '{{site}}/', query }, { op: 'http', url: '{{site}}/', paginate }, select),
  ],
])("with %s, no call gets the rows of another's search", (_, recipe) => expectOwnRows(recipe));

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
    new Promise((taken) => void inTurn(() => new Promise<void>((unlock) => taken(async () => unlock()))));
  const checks = { keepsSearch: built.checks!.keepsSearch };
  const call = (q: string) =>
    startEngine({ lockAmongProcesses })
      .load({ ...tool, checks })
      .call({ q }, options);
  expect(await Promise.all(WORDS.map(call))).toMatchObject(
    WORDS.map((word) => ({ result: rowsOf(word), meta: { requests: 3 } })),
  );
});

test('a call that sends no search does not get the last one', async () => {
  const { tool, options } = await startKeeper(byLink);
  const engine = startEngine();
  await engine.load(tool).call({ q: 'elm' }, options);
  const unfiltered = { ...tool, examples: [{}], recipe: replay({ op: 'http', url: '{{site}}/', paginate }, select) };
  expect((await engine.load(unfiltered).call({}, options)).result).toEqual([{ name: '1' }, { name: '2' }]);
});

describe('a search whose every list fits on one page', () => {
  const sessions = { current: async () => session, renew: async () => session };
  const [byQuery, unfiltered] = [{ query }, {}].map((search) =>
    replay({ op: 'http', url: '{{site}}/', ...search }, select),
  );

  async function build(recipe: Recipe, keeps: boolean) {
    const seen = { search: '', order: [] as string[] };
    const site = await startSite({
      '*': async ({ method, path, query, body }) => {
        const sent = query.q ?? new URLSearchParams(body).get('q');
        const word = (seen.search = sent ?? (keeps ? seen.search : ''));
        seen.order.push(`${method} ${path} ${sent}`);
        await sleep(5);
        return (
          WORDS.map((each) => (each.includes(word) ? `<li id="7">${each}</li>` : '')).join('') || '<p>No trees</p>'
        );
      },
    });
    const toolOf = (steps: Recipe, examples: JsonObject[]) =>
      toolAt(site, steps, { outputSchema: { type: 'array' }, examples });
    const context = { ...site.access, engine: startEngine(), sessions, report: () => undefined };
    const built = await withChecks(toolOf(recipe, [{ q: 'oak' }]), [{ q: 'elm' }], context);
    return { site, seen, built, all: toolOf(unfiltered!, [{}]), options: { ...site.access, session } };
  }

  test.each([
    ['a query', byQuery!],
    [
      'a counted query',
      replay(
        {
          op: 'http',
          url: '{{site}}/',
          query: { ...query, page: '{{loop.page}}' },
          paginate: { var: 'page', start: 1 },
        },
        select,
      ),
    ],
    ['a form', replay({ op: 'http', method: 'POST', url: '{{site}}/', form: query }, select)],
  ])('is found to be kept in %s, and never reaches a tool without it', async (_, recipe) => {
    const { built, all, options } = await build(recipe, true);
    const engine = startEngine();
    const calls = [engine.load(built).call({ q: 'elm' }, options), engine.load(all).call({}, options)];
    expect((await Promise.all(calls)).map(({ result }) => result)).toEqual([
      [{ name: 'elm' }],
      WORDS.map((name) => ({ name })),
    ]);
  });

  test('is not taken for kept where the site forgets it', async () => {
    expect((await build(byQuery!, false)).built.checks!.keepsSearch).toBeUndefined();
  });

  test('makes a write wait its turn, and clear the search by which it found its record', async () => {
    const { site, seen, built, options } = await build(byQuery!, true);
    const refresh: Step[] = [
      { op: 'http', url: '{{site}}/', query },
      { op: 'select', rows: 'li', fields: { label: {}, value: { attribute: 'id' } } },
    ];
    const fell = replay(
      { op: 'lookup', input: 'q', as: 'id', choices: {}, refresh },
      { op: 'http', method: 'POST', url: '{{site}}/fell/{{vars.id}}' },
    );
    const engine = startEngine();
    const [search, write] = [engine.load(built), new WriteTool(toolAt(site, fell, { authority: 'write' }), engine)];
    seen.order.length = 0;
    await Promise.allSettled([search.call({ q: 'elm' }, options), write.send({ q: 'ash' }, options)]);
    expect(seen.order.slice(0, 4)).toEqual(['GET / elm', 'GET / ', 'GET / ash', 'POST /fell/7 null']);
    expect(seen.search).toBe('');
  });

  test("makes the site's other tools fail if a turn among the processes cannot be had, or was lost", async () => {
    const { built, all, options } = await build(byQuery!, true);
    const fail = () => Promise.reject(new Error('no database'));
    for (const lockAmongProcesses of [fail, async () => fail]) {
      const engine = startEngine({ lockAmongProcesses });
      engine.noteHabits(built);
      await expect(engine.load(all).call({}, options)).rejects.toThrow('no database');
    }
  });
});

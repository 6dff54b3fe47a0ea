import { expect, test } from 'vitest';
import { AnswerLog } from '../net/answer-log.js';
import { Reply, script, sharedEngine, startSite, type Visit } from '../runtime/testing/site.js';
import { build, bySearch } from './testing/building.js';
import { app, inBed, named, page, priced, searchForm, table } from './testing/nursery.js';

type Routes = Parameters<typeof build>[0];

/** Serves so many requests in any half second. */
function limited(routes: Routes, most: number, refusal: () => unknown): Routes {
  let served: number[] = [];
  const guard: Routes[string] = (visit, response) => {
    served = served.filter((at) => Date.now() - at < 500);
    if (served.length >= most) return refusal();
    served.push(Date.now());
    return routes[visit.path]?.(visit, response) ?? new Reply(404);
  };
  return { '*': guard };
}

const results = (word?: string) =>
  word === undefined ? '' : named(word).length ? table(named(word)) : '<p>Nothing found</p>';
const search = ({ query }: Visit) => page(searchForm + results(query.q));

test("a page, its script and its data are each asked for again after a 429, and the page's script sees none", async () => {
  const load = `async (bed) => (await fetch(API, { method: 'POST', body: JSON.stringify({ bed }) })).json()`;
  const routes = {
    '/': () => app(load, 'button', '<script src="/api.js"></script>'),
    '/api.js': () => new Reply(200, 'const API = "/api"', { 'content-type': 'text/javascript' }),
    '/api': ({ body }: Visit) => ({ rows: inBed(JSON.parse(body).bed) }),
  };
  const refused = new Set<string>();
  const once = (visit: Visit) =>
    refused.has(visit.path) ? routes[visit.path](visit) : (refused.add(visit.path), new Reply(429, 'Wait'));
  const { access } = await startSite({ '*': once });
  const recipe = script(
    { op: 'goto', url: '{{site}}/?bed=Pond' },
    { op: 'read' },
    { op: 'select', rows: 'li', fields: { name: 'b' } },
  );
  const network = { ...access.network, answers: new AnswerLog() };
  const { rows, exchanges } = await sharedEngine().run(recipe, { ...access, network, input: {}, record: true });
  expect([rows.length, refused.size]).toEqual([inBed('Pond').length, 3]);
  expect(exchanges.map(({ status, responseHeaders }) => [status, responseHeaders['content-type']])).toEqual([
    [200, 'text/html'],
    [200, 'application/json'],
  ]);
});

test('a notice with status 200 is known by how it follows the pace, though it sounds like an empty state', async () => {
  const notice = () => page(`${searchForm}<p>No results for hasty people.</p>`);
  const built = await build(limited({ '/': search }, 5, notice), bySearch);
  expect([built.strategy, built.tool.checks!.tooQuickly!.length]).toEqual(['html_fetch', 1]);
  const words = ['Fern', 'Rose', 'Sage', 'Thyme', 'Aster', 'Moss', 'Cactus'];
  await Promise.all(words.map((word) => built.expectRows({ word }, priced(named(word)))));
}, 120_000);

test('exploring keeps out of what robots.txt disallows, and says so', async () => {
  const visited: Visit[] = [];
  const routes = {
    '/robots.txt': () => new Reply(200, 'User-agent: *\nDisallow: /'),
    '/': () =>
      page('<a href="/plants">Plants</a><form action="/plants"><input name="q"><button>Search</button></form>'),
    '/plants': (visit: Visit) => (visited.push(visit), search(visit)),
  };
  const prepare = (origin: string) => sharedEngine().queues.setLimits(new Map([[origin, { isOwn: false }]]));
  const request = { ...bySearch, steps: undefined, prepare };
  await expect(build(routes, request)).rejects.toThrow(/robots.txt kept exploring from \/plants.*--own yes/);
  expect(visited).toEqual([]);
});

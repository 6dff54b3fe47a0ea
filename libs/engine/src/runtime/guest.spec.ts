import { expect, test } from 'vitest';
import type { Recipe } from '#recipes';
import {
  expectFailure,
  redirect,
  replay,
  Reply,
  ROW_SCHEMA,
  startEngine,
  startSite,
  toolAt,
  type Visit,
} from './testing/site.js';

const quick = { limits: { rereadMs: 1 } };
const json = (body: unknown, headers = {}) =>
  new Reply(200, JSON.stringify(body), { 'content-type': 'application/json', ...headers });
const paged = replay(
  { op: 'http', url: '{{site}}/items/{{loop.page}}', paginate: { var: 'page', start: 1, until: '$.last == true' } },
  { op: 'map', path: '$.items[*]', fields: { id: '$.id' } },
);
const pageAt = ({ path }: Visit) => Number(path.split('/')[2]);

test.each([
  ['ETag', (version: number) => ({ etag: `"${version}"` }), 'if-none-match'],
  [
    'Last-Modified',
    (version: number) => ({ 'last-modified': new Date(version * 1e6).toUTCString() }),
    'if-modified-since',
  ],
])('a watch asks about each page by its %s, and a call does not', async (_, validator, condition) => {
  const [ids, statuses] = [[1, 2], [] as number[]];
  const site = await startSite({
    '*': (visit) => {
      const id = ids[pageAt(visit) - 1]!;
      const isSame = visit.headers[condition] === Object.values(validator(id))[0];
      statuses.push(isSame ? 304 : 200);
      return isSame ? new Reply(304) : json({ items: [{ id }], last: pageAt(visit) === 2 }, validator(id));
    },
  });
  const tool = startEngine(quick).load(toolAt(site, paged));
  const watch = async (owner = 'ann') => {
    statuses.length = 0;
    const network = { ...site.access.network, revalidation: { owner, asked: new Set<string>() } };
    return [(await tool.call({}, { ...site.access, network })).result, statuses.slice(0, 2)];
  };
  await watch();
  expect(await watch()).toEqual([
    [{ id: 1 }, { id: 2 }],
    [304, 304],
  ]);
  ids[1] = 3;
  expect(await watch()).toEqual([
    [{ id: 1 }, { id: 3 }],
    [304, 200],
  ]);
  expect((await watch('bob'))[1]).toEqual([200, 200]);
  statuses.length = 0;
  await tool.call({}, site.access);
  expect(statuses).not.toContain(304);
});

test('a validator that outlasts a change is found out', async () => {
  let id = 1;
  const site = await startSite({
    '*': ({ headers }) =>
      headers['if-none-match'] ? new Reply(304) : json({ items: [{ id }], last: true }, { etag: '"a"' }),
  });
  const tool = startEngine(quick).load(toolAt(site, paged));
  const watch = async () =>
    (
      await tool.call(
        {},
        { ...site.access, network: { ...site.access.network, revalidation: { owner: '', asked: new Set() } } },
      )
    ).result;
  await watch();
  id = 2;
  for (let run = 0; run < 10; run++) await watch();
  id = 3;
  expect(await watch()).toEqual([{ id: 3 }]);
});

test.each([
  ['User-agent: *\nAllow: /', false, true],
  ['User-agent: *\nCrawl-delay: 2', false, false],
  ['User-agent: toolDrop\nDisallow: /items', false, false],
  ['User-agent: *\nDisallow: /', true, true],
])('with the robots.txt %j at a site that is own (%s), pages are fetched ahead: %s', async (robots, isOwn, isAhead) => {
  let [open, most] = [0, 0];
  const site = await startSite({
    '/robots.txt': () => redirect('/rules'),
    '/rules': () => new Reply(200, robots),
    '*': async (visit) => {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, 60));
      open--;
      return { items: [{ id: pageAt(visit) }], total_pages: 4, last: pageAt(visit) === 4 };
    },
  });
  const engine = startEngine(quick);
  engine.queues.setLimits(new Map([[site.origin, { isOwn }]]));
  expect((await engine.load(toolAt(site, paged)).call({}, site.access)).result).toHaveLength(4);
  expect(most > 1).toBe(isAhead);
});

test('Crawl-delay spaces the pages of a search, and a robots.txt that is down allows only the named page', async () => {
  const slow = await startSite({ '/robots.txt': () => new Reply(200, 'User-agent: *\nCrawl-delay: 0.2') });
  const down = await startSite({ '/robots.txt': () => new Reply(503) });
  const engine = startEngine();
  engine.queues.setLimits(new Map([slow, down].map(({ origin }) => [origin, { isOwn: false }])));
  const [waiting, barred] = await Promise.all(
    [slow, down].map(({ origin, access }) => engine.mannersAt(origin, access.network)),
  );
  const began = performance.now();
  await Promise.all([1, 2, 3].map(() => waiting.awaitTurn(slow.access.signal)));
  expect(performance.now() - began).toBeGreaterThan(390);
  barred.mayOpen(new URL(down.origin));
  barred.setOut();
  expect(['/?q=a', '/other'].map((path) => barred.mayOpen(new URL(path, down.origin)))).toEqual([true, false]);
});

const served = (select: object): Recipe => ({
  strategy: 'html_fetch',
  steps: [{ op: 'http', url: '{{site}}/', query: { q: '{{input.q}}' } }, { op: 'select', ...select } as never],
});
const asNumber = [{ op: 'number' }];
const list = served({ rows: 'li', fields: { id: { transforms: asNumber } } });
const html = (body: string) => `<html><body><main>${body}</main></body></html>`;

test('a passing notice that sounds like an empty state is not read as one, nor is the page of a single match', async () => {
  let refusals = 1;
  const site = await startSite({
    '/': ({ query }) => {
      if (query.q === 'one') return redirect('/items/7');
      if (query.q === 'busy' && refusals-- > 0) return html('<p>No more for now, please.</p>');
      return html(query.q === 'zqxjvwk' ? '<p>Nothing found</p>' : '<ul><li>1</li></ul>');
    },
    '/items/7': () => html('<p>No reviews yet</p>'),
  });
  const tool = startEngine(quick).load(toolAt(site, list, { examples: [{ q: 'a' }] }));
  expect((await tool.call({ q: 'busy' }, site.access)).result).toEqual([{ id: 1 }]);
  await expectFailure(tool.call({ q: 'one' }, site.access), 'recipe_failed', /no list/);
});

test('a record page with status 200 is not_found if an id that cannot exist gets the same, and broken otherwise', async () => {
  const pages = { 'A-1': '<h1>Fern</h1><b>1</b>', 'A-2': '<h1>Rose</h1><i>2</i>' };
  const site = await startSite({
    '/': ({ query: { q } }) =>
      html(pages[q] ?? (/^A-\d+$/.test(q) ? `<h1>${q} has left us</h1>` : '<h1>Bad code</h1>')),
  });
  const record = served({ fields: { name: 'h1', id: { css: 'b', required: 'every', transforms: asNumber } } });
  const tool = startEngine(quick).load(toolAt(site, record, { outputSchema: ROW_SCHEMA, examples: [{ q: 'A-1' }] }));
  await expectFailure(tool.call({ q: 'A-33' }, site.access), 'not_found');
  await expectFailure(tool.call({ q: 'A-2' }, site.access), 'recipe_failed');
  delete pages['A-1'];
  await expectFailure(tool.call({ q: 'A-33' }, site.access), 'recipe_failed');
});

import { describe, expect, test } from 'vitest';
import { expectFailure, Reply, startSite, type Visit } from '../../runtime/testing/site.js';
import {
  ATLAS,
  BOOKS,
  buildSearch,
  DESCRIBED,
  describing,
  expectOfficial,
  expectedRows,
  json,
  matching,
  number,
  pageOf,
  SEARCH,
  startLibrary,
} from './testing/library.js';

describe('an API that the site advertises', () => {
  test('is found behind a link named API, and its filter by kind is set to match the page', async () => {
    const kind = { name: 'kind', schema: { type: 'string', enum: ['atlas', 'book'] } };
    const site = await startLibrary(
      {
        '/docs': () => '<div id="ui"></div><script>SwaggerUIBundle({ url: "/spec/v1.json" })</script>',
        '/spec/v1.json': () => describing([SEARCH, kind]),
        '/api/books': ({ query }) =>
          matching(query.search, [...BOOKS, ATLAS]).filter((item) => item.kind === (query.kind ?? item.kind)),
      },
      { footer: '<a href="/docs">API</a>' },
    );
    const { tool } = await expectOfficial(buildSearch(site));
    expect(tool.recipe.steps[0]).toMatchObject({ query: { search: '{{input.query}}', kind: 'book' } });
    expect(site.visits.every(({ method }) => method === 'GET')).toBe(true);
  });

  test('is the JSON form of the page, whose columns are held to their names', async () => {
    let columns: (keyof typeof ATLAS)[] = ['title', 'year'];
    const site = await startLibrary(
      {
        '/books.json': ({ query }) => ({
          columns,
          rows: matching(query.q).map((book) => columns.map((column) => book[column])),
        }),
      },
      { head: (query) => `<link rel="alternate" type="application/json" href="/books.json?q=${query}">` },
    );
    const { search } = await expectOfficial(buildSearch(site));
    columns = ['kind', 'year', 'title'];
    await expectFailure(search('Peru'), 'recipe_failed', 'column 1');
  });

  test('is the shortest JSON form that the page links to, at the largest size that the page names', async () => {
    const list = ({ query }: Visit) => {
      const [found, start] = [matching(query.q), Number(query.from ?? 0)];
      const end = start + (query.size === 'max' ? 15 : Number(query.size ?? 10));
      const next = new URLSearchParams({ ...query, from: String(end) }).toString();
      const rows = found.slice(start, end);
      const body = query.shape === 'array' ? rows : { rows, facets: 'costly '.repeat(100) };
      return json(body, end < found.length ? { link: `</books.json?${next}>; rel="next"` } : {});
    };
    const head = (query: string) => `<a href="/books.json?q=${query}">JSON</a>
      <a href="/books.json?q=${query}&shape=array">array</a> <a href="/books.csv?q=${query}&size=max">CSV</a>`;
    const { tool } = await expectOfficial(buildSearch(await startLibrary({ '/books.json': list }, { head })));
    expect(tool.recipe.steps[0]).toMatchObject({ query: { shape: 'array', size: 'max' } });
  });

  test('is rejected when it gives a row that the page does not', async () => {
    const site = await startLibrary(
      {
        '/openapi.json': () => describing([SEARCH]),
        '/api/books': ({ query }) => matching(query.search, [...BOOKS, ATLAS]),
      },
      DESCRIBED,
    );
    const { tool, rejections, search } = await buildSearch(site, { startsOnList: true });
    expect(tool.recipe.strategy).toBe('html_fetch');
    expect(rejections).toEqual([
      expect.stringMatching(/\/api\/books: for .*the page does not show .*Coasts of Norway/),
    ]);
    expect(await search('Norway')).toEqual(expectedRows('Norway'));
  });
});

test('a site that advertises nothing of its own is asked for nothing more', async () => {
  const elsewhere = await startSite({});
  const site = await startLibrary({}, { footer: `<a href="${elsewhere.origin}/docs">API</a>` });
  const { rejections } = await buildSearch(site, { otherOrigin: elsewhere.origin });
  expect(rejections).toEqual([]);
  expect(new Set(site.visits.map(({ path }) => path))).toEqual(new Set(['/']));
  expect(elsewhere.visits).toEqual([]);
});

test("the user's description may be an address, of an API that refuses a page past the last", async () => {
  const site = await startLibrary({
    '/openapi.json': () => describing([SEARCH, number('page'), number('limit')]),
    '/api/books': (visit) => {
      const { items, start } = pageOf(visit);
      return items.length === 0 && start > 0 ? new Reply(400) : items;
    },
  });
  await expectOfficial(buildSearch(site, { openapi: `${site.origin}/openapi.json` }));
});

import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { expectFailure, Reply, startSite, type Visit } from '../../runtime/testing/site.js';
import {
  ATLAS,
  BOOKS,
  buildSearch,
  describing,
  expectedRows,
  json,
  matching,
  startLibrary,
} from './testing/library.js';

const SEARCH = { name: 'search', schema: { type: 'string' } };
const number = (name: string) => ({ name, schema: { type: 'integer' } });
const DESCRIBED = { link: '</openapi.json>; rel="service-desc"' };
/** What the test APIs give at most, whatever is asked for. */
const CAP = 8;

function pageOf({ query }: Visit) {
  const size = Math.min(CAP, Number(query.limit ?? CAP));
  const start = query.offset ? Number(query.offset) : Number(query.cursor ?? (Number(query.page ?? 1) - 1) * size);
  const found = matching(query.search);
  return { items: found.slice(start, start + size), start, end: start + size, hasMore: start + size < found.length };
}

async function expectOfficial(build: ReturnType<typeof buildSearch>) {
  const built = await build;
  expect(built.rejections).toEqual([]);
  expect(built.tool.recipe.strategy).toBe('official_api');
  for (const query of ['of', 'Norway', 'walrus']) expect(await built.search(query)).toEqual(expectedRows(query));
  return built;
}

describe('an API that the site advertises', { timeout: 120_000 }, () => {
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

  test('is found through a Link header and an index of routes, and its markup is decoded', async () => {
    const args = { search: { type: 'string' }, page: { type: 'integer' }, limit: { type: 'integer' } };
    const site = await startLibrary(
      {
        '/rest/': () => ({ routes: { '/v2/books': { endpoints: [{ methods: ['GET'], args }] } } }),
        '/rest/v2/books': (visit) => {
          const { items, hasMore } = pageOf(visit);
          const next = new URLSearchParams({ ...visit.query, page: String(Number(visit.query.page) + 1) }).toString();
          const rows = items.map(({ title, year }) => ({ year, title: title.replace('Wales', 'W&#97;les') }));
          return json(rows, hasMore ? { link: `</rest/v2/books?${next}>; rel="next"` } : {});
        },
      },
      { link: '</rest/>; rel="https://api.example.org/"' },
    );
    const { tool } = await expectOfficial(buildSearch(site));
    expect(tool.recipe.steps[0]).toMatchObject({ paginate: { next: { header: 'link' } } });
  });

  test('is rejected when it gives a row that the page does not', async () => {
    const site = await startLibrary(
      {
        '/openapi.json': () => describing([SEARCH]),
        '/api/books': ({ query }) => matching(query.search, [...BOOKS, ATLAS]),
      },
      DESCRIBED,
    );
    const { tool, rejections, search } = await buildSearch(site);
    expect(tool.recipe.strategy).toBe('html_fetch');
    expect(rejections).toEqual([
      expect.stringMatching(/\/api\/books: for .*the page does not show .*Coasts of Norway/),
    ]);
    expect(await search('Norway')).toEqual(expectedRows('Norway'));
  });

  test('is rejected, and the build goes on, when it asks for a key', async () => {
    const routes = { '/openapi.json': () => describing([SEARCH]), '/api/books': () => new Reply(401) };
    const { tool, rejections } = await buildSearch(await startLibrary(routes, DESCRIBED));
    expect(tool.recipe.strategy).toBe('html_fetch');
    expect(rejections).toEqual([expect.stringContaining('/api/books answered 401')]);
  });
});

test('a site that advertises nothing of its own is asked for nothing more', { timeout: 120_000 }, async () => {
  const elsewhere = await startSite({});
  const site = await startLibrary({}, { footer: `<a href="${elsewhere.origin}/docs">API</a>` });
  const { rejections } = await buildSearch(site, undefined, elsewhere.origin);
  expect(rejections).toEqual([]);
  expect(new Set(site.visits.map(({ path }) => path))).toEqual(new Set(['/']));
  expect(elsewhere.visits).toEqual([]);
});

describe("the user's description", { timeout: 120_000 }, () => {
  test('may be YAML that names another server, paged by offsets of a size that the server cuts down', async () => {
    const api = await startSite({ '/v1/books': (visit) => ({ items: pageOf(visit).items }) });
    const description = describing([SEARCH, number('offset'), number('limit')], {
      servers: [{ url: `${api.origin}/v1` }],
    });
    const { tool } = await expectOfficial(buildSearch(await startLibrary({}), dump(description), api.origin));
    expect(tool.origins).toContain(api.origin);
  });

  test('may be an address, of an API that refuses a page past the last', async () => {
    const site = await startLibrary({
      '/openapi.json': () => describing([SEARCH, number('page'), number('limit')]),
      '/api/books': (visit) => {
        const { items, start } = pageOf(visit);
        return items.length === 0 && start > 0 ? new Reply(400) : items;
      },
    });
    await expectOfficial(buildSearch(site, `${site.origin}/openapi.json`));
  });

  test('may set no bound for a size, on an API that serves fewer rows and skips the rest', async () => {
    const site = await startLibrary({
      '/api/books': ({ query }) => {
        const size = Number(query.limit ?? 3);
        const start = (Number(query.page) - 1) * size;
        return matching(query.search).slice(start, start + Math.min(size, CAP));
      },
    });
    await expectOfficial(buildSearch(site, describing([SEARCH, number('page'), number('limit')])));
  });

  test('may be an object, of an API that is paged by a cursor', async () => {
    const site = await startLibrary({
      '/api/books': (visit) => {
        const { items, end, hasMore } = pageOf(visit);
        return { items, next_cursor: hasMore ? String(end) : null };
      },
    });
    await expectOfficial(buildSearch(site, describing([SEARCH, { name: 'cursor' }, number('limit')])));
  });
});

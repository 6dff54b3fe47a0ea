import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { Reply, type Site, startSite } from '../../runtime/testing/site.js';
import type { BuildRequest } from '../../spec/types.js';
import {
  buildSearch,
  CAP,
  DESCRIBED,
  describing,
  expectOfficial,
  fetchSearch,
  json,
  matching,
  number,
  pageOf,
  SEARCH,
  startLibrary,
} from './testing/library.js';

const build = (site: Site, openapi?: BuildRequest['openapi'], otherOrigin?: string) =>
  buildSearch(site, { openapi, otherOrigin, capture: fetchSearch });

describe('an API that a Link header names', () => {
  test('is found through an index of routes, and its markup is decoded', async () => {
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
    const { tool } = await expectOfficial(build(site));
    expect(tool.recipe.steps[0]).toMatchObject({ paginate: { next: { header: 'link' } } });
  });

  test('is rejected, and the build goes on, when it asks for a key', async () => {
    const routes = { '/openapi.json': () => describing([SEARCH]), '/api/books': () => new Reply(401) };
    const { tool, rejections } = await build(await startLibrary(routes, DESCRIBED));
    expect(tool.recipe.strategy).toBe('html_fetch');
    expect(rejections).toEqual([expect.stringContaining('/api/books answered 401')]);
  });
});

describe("the user's description", () => {
  test('may be YAML that names another server, paged by offsets of a size that the server cuts down', async () => {
    const api = await startSite({ '/v1/books': (visit) => ({ items: pageOf(visit).items }) });
    const description = describing([SEARCH, number('offset'), number('limit')], {
      servers: [{ url: `${api.origin}/v1` }],
    });
    const { tool } = await expectOfficial(build(await startLibrary({}), dump(description), api.origin));
    expect(tool.origins).toContain(api.origin);
  });

  test('may set no bound for a size, on an API that serves fewer rows and skips the rest', async () => {
    const site = await startLibrary({
      '/api/books': ({ query }) => {
        const size = Number(query.limit ?? 3);
        const start = (Number(query.page) - 1) * size;
        return matching(query.search).slice(start, start + Math.min(size, CAP));
      },
    });
    await expectOfficial(build(site, describing([SEARCH, number('page'), number('limit')])));
  });

  test('may be an object, of an API that is paged by a cursor', async () => {
    const site = await startLibrary({
      '/api/books': (visit) => {
        const { items, end, hasMore } = pageOf(visit);
        return { items, next_cursor: hasMore ? String(end) : null };
      },
    });
    await expectOfficial(build(site, describing([SEARCH, { name: 'cursor' }, number('limit')])));
  });
});

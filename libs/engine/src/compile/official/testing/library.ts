import { expect } from 'vitest';
import type { JsonObject } from '#recipes';
import { completeTraffic } from '../../../capture/imported.js';
import type { Capture } from '../../../capture/types.js';
import { opening } from '../../../explore/walker.js';
import { accessFor } from '../../../spec/access.js';
import { taskOf } from '../../../spec/task.js';
import { captureTask, compileCapture, validateDraft } from '../../../stages/stages.js';
import type { BuildContext, BuildRequest } from '../../../spec/types.js';
import { Reply, sharedEngine, startSite, type Site, type Visit } from '../../../runtime/testing/site.js';

const TOPICS = ['Rivers', 'Gardens', 'Clocks'];
const PLACES = ['Norway', 'Peru', 'Kenya', 'Japan', 'Wales', 'Chile', 'Nepal'];
const PAGE_SIZE = 10;

export const BOOKS = TOPICS.flatMap((topic, row) =>
  PLACES.map((place, column) => ({ title: `${topic} of ${place}`, year: 1950 + 7 * row + column, kind: 'book' })),
);
/** The pages never list it. */
export const ATLAS = { title: 'Coasts of Norway', year: 1999, kind: 'atlas' };
export const SEARCH = { name: 'search', schema: { type: 'string' } };
export const DESCRIBED = { link: '</openapi.json>; rel="service-desc"' };

export function matching(text = '', items = BOOKS): typeof BOOKS {
  return items.filter(({ title }) => title.toLowerCase().includes(text.toLowerCase()));
}

export function expectedRows(text: string): JsonObject[] {
  return matching(text).map(({ title, year }) => ({ title, year }));
}

export function json(value: unknown, headers: Record<string, string> = {}): Reply {
  return new Reply(200, JSON.stringify(value), { 'content-type': 'application/json', ...headers });
}

interface Advertising {
  head?: (query: string) => string;
  footer?: string;
  link?: string;
}

/** A library whose search page lists books ten at a time, with the routes of its API. */
export function startLibrary(api: Parameters<typeof startSite>[0], { head, footer = '', link }: Advertising = {}) {
  const page = ({ query: { q, page: number = '1' } }: Visit): Reply => {
    const found = q === undefined ? [] : matching(q);
    const end = Number(number) * PAGE_SIZE;
    const rows = found.slice(end - PAGE_SIZE, end).map(({ title, year }) => `<tr><td>${title}<td>${year}`);
    const next = end < found.length ? `<a rel="next" href="/?q=${q}&page=${Number(number) + 1}">Next</a>` : '';
    const html = `<!doctype html><title>Library</title>${head?.(q ?? '') ?? ''}<form><input name="q"></form>
      <table><thead><tr><th>Title<th>Year<tbody>${rows.join('')}</table>${next}<footer>${footer}</footer>`;
    return new Reply(200, html, { 'content-type': 'text/html', ...(link && { link }) });
  };
  return startSite({ '/': page, ...api });
}

export const number = (name: string) => ({ name, schema: { type: 'integer' } });
/** What the test APIs give at most, whatever is asked for. */
export const CAP = 8;

export function pageOf({ query }: Visit) {
  const size = Math.min(CAP, Number(query.limit ?? CAP));
  const start = query.offset ? Number(query.offset) : Number(query.cursor ?? (Number(query.page ?? 1) - 1) * size);
  const found = matching(query.search);
  return { items: found.slice(start, start + size), start, end: start + size, hasMore: start + size < found.length };
}

export function describing(parameters: JsonObject[], more: JsonObject = {}): JsonObject {
  const get = { summary: 'Search the books', parameters: parameters.map((each) => ({ in: 'query', ...each })) };
  return { openapi: '3.0.3', servers: [{ url: '/api' }], paths: { '/books': { get } }, ...more };
}

/** A capture by one plain request, for the tests in which the browser decides nothing. */
export async function fetchSearch(request: BuildRequest, context: BuildContext): Promise<Capture> {
  const url = `${request.url}?q=Rivers`;
  const unsent = {
    kind: 'document' as const,
    method: 'GET',
    url,
    requestHeaders: {},
    sentAt: 0,
    status: 0,
    responseHeaders: {},
    body: '',
  };
  const exchanges = await completeTraffic([unsent], () => true, context.engine, accessFor(taskOf(request), context));
  const start = { action: opening(request.url), exchanges: [], url: request.url, html: '', charset: 'utf-8' };
  return { moments: [start, { ...start, action: opening(url), exchanges, url }] };
}

interface Options {
  openapi?: BuildRequest['openapi'];
  otherOrigin?: string;
  capture?: typeof fetchSearch;
  startsOnList?: boolean;
}

/** Builds the search as a user would, and lends a way to call the tool without its fallback. */
export async function buildSearch(
  site: Site,
  { openapi, otherOrigin = site.origin, capture = captureTask, startsOnList }: Options = {},
) {
  const network = { privateOrigins: [site.origin, otherOrigin] };
  const context: BuildContext = { engine: sharedEngine(), network, signal: site.access.signal, report: () => {} };
  const url = `${site.origin}/${startsOnList ? '?q=Rivers' : ''}`;
  const typing = [
    { type: 'change', value: 'Rivers', selectors: [['input']] },
    { type: 'keyDown', key: 'Enter' },
  ];
  const request: BuildRequest = {
    url,
    task: 'Search the books and list the title and year of each.',
    inputs: { query: 'Rivers' },
    sample: expectedRows('Rivers').slice(0, 2),
    recording: { title: 'Search', steps: [{ type: 'navigate', url }, ...(startsOnList ? [] : typing)] },
    openapi,
  };
  const draft = await compileCapture(request, await capture(request, context), [], context);
  const verdict = await validateDraft(request, draft, context);
  if (!verdict.passed) throw new Error(verdict.explanation);
  const { tool, report } = verdict;
  const loaded = context.engine.load(tool);
  return {
    tool,
    rejections: report.rejections.filter(({ strategy }) => strategy === 'official_api').map(({ reason }) => reason),
    search: async (query: string) =>
      (await loaded.call({ query }, { network, signal: context.signal, fallback: false })).result,
  };
}

export async function expectOfficial(build: ReturnType<typeof buildSearch>) {
  const built = await build;
  expect(built.rejections).toEqual([]);
  expect(built.tool.recipe.strategy).toBe('official_api');
  for (const query of ['of', 'Norway', 'walrus']) expect(await built.search(query)).toEqual(expectedRows(query));
  return built;
}

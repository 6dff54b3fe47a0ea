import type { JsonObject } from '#recipes';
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

export function describing(parameters: JsonObject[], more: JsonObject = {}): JsonObject {
  const get = { summary: 'Search the books', parameters: parameters.map((each) => ({ in: 'query', ...each })) };
  return { openapi: '3.0.3', servers: [{ url: '/api' }], paths: { '/books': { get } }, ...more };
}

/** Builds the search as a user would, and lends a way to call the tool without its fallback. */
export async function buildSearch(site: Site, openapi?: BuildRequest['openapi'], ...otherOrigins: string[]) {
  const network = { privateOrigins: [site.origin, ...otherOrigins] };
  const context: BuildContext = { engine: sharedEngine(), network, signal: site.access.signal, report: () => {} };
  const steps = [
    { type: 'navigate', url: `${site.origin}/` },
    { type: 'change', value: 'Rivers', selectors: [['input']] },
    { type: 'keyDown', key: 'Enter' },
  ];
  const request: BuildRequest = {
    url: `${site.origin}/`,
    task: 'Search the books and list the title and year of each.',
    inputs: { query: 'Rivers' },
    sample: expectedRows('Rivers').slice(0, 2),
    recording: { title: 'Search', steps },
    openapi,
  };
  const draft = await compileCapture(request, await captureTask(request, context), [], context);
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

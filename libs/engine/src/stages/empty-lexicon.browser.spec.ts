import { expect, test, vi } from 'vitest';
import { ToolError, type JsonObject } from '#recipes';
import { soundsLikeWrite } from '../net/safety.js';
import { AnswerNeeded, type ClosedQuestion, NONE } from '../questions/types.js';
import type { Visit } from '../runtime/testing/site.js';
import { build, byBed, bySearch, type Built } from './testing/building.js';
import {
  bedForm,
  each,
  inBed,
  named,
  nextLink,
  page,
  pageOf,
  plants,
  priced,
  searchForm,
  table,
  type Plant,
} from './testing/nursery.js';

vi.mock('../lexicon/entries.js', () => ({ entriesOf: () => [] }));

function unlessRefusal(error: unknown): undefined {
  if (error instanceof AnswerNeeded || error instanceof ToolError) return undefined;
  throw error;
}

/** Each call gives the right rows or an error, and at least one gives rows. */
async function expectRightOrError({ call }: Built, cases: [JsonObject, object[]][]) {
  const results = [];
  for (const [input, rows] of cases) results.push({ rows, result: await call(input).catch(unlessRefusal) });
  const given = results.filter(({ result }) => result !== undefined);
  expect(given).not.toEqual([]);
  expect(given.map(({ result }) => result)).toEqual(given.map(({ rows }) => rows));
}

const beds = ['Shade', 'Border', 'Pond', 'Alpine'];
const byEachBed = (rowsOf: (plants: Plant[]) => object[]) =>
  beds.map((bed): [JsonObject, object[]] => [{ bed }, rowsOf(inBed(bed))]);

test('the lexicon is empty here', () => {
  expect(soundsLikeWrite('Delete')).toBe(false);
});

test('a paged list', async () => {
  const list = ({ query }: Visit) => {
    const all = inBed(query.bed);
    return page(bedForm() + table(pageOf(all, query.page)) + nextLink(query, Number(query.page || 1) * 5 < all.length));
  };
  await expectRightOrError(await build({ '/': list }, { ...byBed, steps: undefined }), byEachBed(priced));
});

test('a search', async () => {
  const list = ({ query }: Visit) => page(searchForm + (query.q ? table(named(query.q)) : ''));
  const cases = ['Silver', 'Fern'].map((word): [JsonObject, object[]] => [{ word }, priced(named(word))]);
  await expectRightOrError(await build({ '/': list }, { ...bySearch, steps: undefined }), cases);
});

const withDepth = (rows: Plant[]) => rows.map(({ name, id }) => ({ name, depth: `${id % 37} cm deep` }));

test.each([
  ['on the list', priced],
  ["on each row's own page", withDepth],
])('a list among links and a form that change the site, with fields %s', async (_, rowsOf) => {
  const changes: string[] = [];
  const row = ({ id, name, price }: Plant) =>
    `<tr><td><a href="/delete?id=${id}">Delete</a></td><td><a href="/plant?id=${id}">${name}</a></td><td>$${price.toFixed(2)}</td></tr>`;
  const change = ({ method, path }: Visit) => (changes.push(`${method} ${path}`), page('Done'));
  const list = (visit: Visit) =>
    visit.method !== 'GET'
      ? change(visit)
      : page(`<a href="/logout">Sign out</a>${bedForm()}
        <table><thead><tr><th></th><th>Plant</th><th>Price</th></tr></thead><tbody>${each(inBed(visit.query.bed), row)}</tbody></table>
        <a href="/clear?bed=${encodeURIComponent(visit.query.bed ?? '')}">Delete all</a>
        <form method="post"><input name="name"><button>Add</button></form>`);
  const plant = ({ query }: Visit) => {
    const [own] = withDepth(plants.filter(({ id }) => String(id) === query.id));
    return page(`<h1>${own?.name}</h1><p class="depth">${own?.depth}</p>`);
  };
  const routes = { '/': list, '/plant': plant, '/delete': change, '/clear': change, '/logout': change };
  const request = { ...byBed, sample: rowsOf(inBed('Shade').slice(0, 2)), steps: undefined };

  const built = await build(routes, request).catch(unlessRefusal);
  if (built) await expectRightOrError(built, byEachBed(rowsOf));
  expect(changes).toEqual([]);
});

test("a link that takes the list's input elsewhere is asked about, also when nothing else leads on", async () => {
  const asked: string[] = [];
  const list = ({ query }: Visit) =>
    page(bedForm() + table(inBed(query.bed)) + (query.bed ? `<a href="/clear?bed=${query.bed}">Delete all</a>` : ''));
  let changes = 0;
  const routes = { '/': list, '/clear': () => page(`Done ${++changes}`) };
  const ask = ({ evidence }: ClosedQuestion) => Promise.resolve(asked.push(evidence ?? '') > 0 ? NONE : '');
  const asker = { ask, recall: () => undefined };
  const request = { ...byBed, sample: [{ name: 'Nowhere nettle', price: 0.77 }], steps: undefined, asker };

  await expect(build(routes, request)).rejects.toThrow();
  expect(changes).toBe(0);
  expect(asked).toContainEqual(expect.stringContaining('/clear'));
});

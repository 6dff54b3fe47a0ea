import { describe, expect, test } from 'vitest';
import type { HttpStep, JsonObject } from '#recipes';
import { inBed, nextLink, page, plants, priced, table } from '../../stages/testing/nursery.js';
import type { BuildContext } from '../../spec/types.js';
import type { Moment } from '../../capture/types.js';
import { startEngine, startSite, type Visit } from '../../runtime/testing/site.js';
import { withSelectedFields } from '../official/field-selection.js';
import type { Operation } from '../official/operation.js';
import { type HttpRoute, Prober } from '../../probe/prober.js';
import type { RowsStep } from '../../solve/reading.js';
import type { Study } from '../../probe/study.js';
import { withLargerPages } from './larger-pages.js';
import type { PlainCandidate } from './plain.js';

const FIELDS = { name: '$.name', price: '$.price' };
const ROWS: RowsStep = { op: 'map', path: '$.rows[*]', fields: FIELDS };
const BY_PAGE = { query: { page: '{{loop.page}}', limit: '5' }, paginate: { var: 'page', start: 1 } };
/** The build sees lists of up to 12 rows. This bed has 50. */
const LONG = { bed: 'Every' };
const rowsOf = (bed?: string) => (bed === LONG.bed ? plants : inBed(bed));

/** A candidate as the compiler has it, without the browser that a whole build would take. */
async function candidateOn(list: (visit: Visit) => unknown, request: Partial<HttpStep>, step = ROWS, shown = '') {
  const [site, engine] = [await startSite({ '/': list }), startEngine()];
  const prober = new Prober({ engine } as BuildContext, site.access, undefined);
  const fetch: HttpStep = {
    op: 'http',
    url: '{{site}}/',
    ...request,
    query: { bed: '{{input.bed}}', ...request.query },
  };
  const route = { strategy: 'http_replay', lead: [], fetch, carries: ['bed'] } as unknown as HttpRoute;
  const seen = await prober.observeAll(route, [{ bed: 'Shade' }, { bed: 'Border' }, { bed: 'Pond' }], 4, step);
  const candidate = {
    route,
    seen,
    guards: [],
    reading: [step],
    extraction: { step, places: [] },
  } as unknown as PlainCandidate;
  const moment = { url: `${site.origin}/`, html: page(shown), exchanges: [] } as unknown as Moment;
  const study = { prober, approach: [moment], returns: 'list' } as Study;
  const run = async ({ recipe }: PlainCandidate, input: JsonObject) =>
    (await engine.run(recipe, { ...site.access, input })).rows;
  return { candidate, study, run };
}

async function enlarged(...given: Parameters<typeof candidateOn>) {
  const { candidate, study, run } = await candidateOn(...given);
  const larger = await withLargerPages(candidate, study);
  return { fetch: larger?.route.fetch, readLongList: () => run(larger!, LONG) };
}

/** Counts its pages by the size that it is asked for, and serves no more than `cap` rows of one. */
const careless =
  (cap: number) =>
  ({ query }: Visit) => {
    const [all, size] = [rowsOf(query.bed), Number(query.limit)];
    const start = query.offset ? Number(query.offset) : (Number(query.page) - 1) * size;
    return { rows: all.slice(start, start + Math.min(size, cap)), total: all.length };
  };

describe('the size in a JSON request', () => {
  test.each([
    [8, '8'],
    [20, '12'],
  ])('stops at a page that was seen, so that a silent cap of %i rows loses none', async (cap, limit) => {
    const { fetch, readLongList } = await enlarged(careless(cap), BY_PAGE);
    expect(fetch?.query).toMatchObject({ limit });
    expect(await readLongList()).toEqual(priced(plants));
  });

  test('goes further where a stated total makes a loss an error', async () => {
    const checked = { ...ROWS, total: '$.total' };
    const honest = await enlarged(careless(Infinity), BY_PAGE, checked);
    expect(honest.fetch?.query).toMatchObject({ limit: '200' });
    expect(await honest.readLongList()).toEqual(priced(plants));
    await expect((await enlarged(careless(20), BY_PAGE, checked)).readLongList()).rejects.toThrow('total of 50');
  });

  test('moves the step of an offset with it, and never past a page that was seen', async () => {
    const byOffset = { query: { offset: '{{loop.page}}', limit: '5' }, paginate: { var: 'page', start: 0, step: 5 } };
    const { fetch, readLongList } = await enlarged(careless(20), byOffset, { ...ROWS, total: '$.total' });
    expect(fetch).toMatchObject({ query: { limit: '12' }, paginate: { step: 12 } });
    expect(await readLongList()).toEqual(priced(plants));
  });

  test('stays a number in a body', async () => {
    const list = (visit: Visit) =>
      careless(20)({ ...visit, query: { ...visit.query, limit: JSON.parse(visit.body).first } });
    const request = { ...BY_PAGE, query: { page: '{{loop.page}}' }, json: { first: 5 } };
    expect((await enlarged(list, request)).fetch?.json).toEqual({ first: 12 });
  });

  test('is left alone where the site ignores it', async () => {
    const list = (visit: Visit) => careless(5)({ ...visit, query: { ...visit.query, limit: '5' } });
    expect((await enlarged(list, BY_PAGE)).fetch).toBeUndefined();
  });
});

describe("a page's control for the size", () => {
  const step: RowsStep = {
    op: 'select',
    rows: 'tbody tr',
    fields: { name: 'td', price: { css: 'td + td', transforms: [{ op: 'number' }] } },
  };
  const control = '<select name="show"><option>5<option>10<option>25<option value="-1">All</select>';
  const byLink = { paginate: { next: 'a[href]' } };
  const list =
    (keepsSize: boolean) =>
    ({ query: { show, ...query } }: Visit) => {
      const [all, size] = [rowsOf(query.bed), Number(show ?? 5)];
      const end = Number(query.page ?? 1) * size;
      return page(
        table(all.slice(end - size, end)) + nextLink(keepsSize && show ? { ...query, show } : query, end < all.length),
      );
    };

  test('is set to the most that it offers', async () => {
    const { fetch, readLongList } = await enlarged(list(true), byLink, step, control);
    expect(fetch?.query).toMatchObject({ show: '25' });
    expect(await readLongList()).toEqual(priced(plants));
  });

  test('is left alone where the next link forgets it', async () => {
    expect((await enlarged(list(false), byLink, step, control)).fetch).toBeUndefined();
  });
});

describe("an API's parameter for choosing fields", () => {
  const operation = { parameters: [{ name: 'fields', place: 'query' }] } as Operation;
  const selected = async (keepsTotal: boolean) => {
    const list = (visit: Visit) => {
      const { rows, total } = careless(Infinity)(visit);
      const wanted = visit.query.fields?.split(',');
      if (!wanted) return { rows, total };
      const cut = rows.map((row) => Object.fromEntries(Object.entries(row).filter(([name]) => wanted.includes(name))));
      return { rows: cut, ...(keepsTotal && { total }) };
    };
    const { candidate, study } = await candidateOn(list, BY_PAGE, { ...ROWS, total: '$.total' });
    return (await withSelectedFields(candidate, operation, study))?.route.fetch.query?.fields;
  };

  test('names the members that are read', async () => expect(await selected(true)).toBe('name,price'));
  test('is left out where it takes the total away', async () => expect(await selected(false)).toBeUndefined());
});

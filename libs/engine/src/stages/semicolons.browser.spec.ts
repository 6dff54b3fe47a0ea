import { expect, test } from 'vitest';
import { Reply, type Visit } from '../runtime/testing/site.js';
import { build, expectEveryBed } from './testing/building.js';
import { each, inBed, page, pageOf, type Plant, priced } from './testing/nursery.js';

const link = (bed: string, rest: string, text: string) =>
  `<a href="/?bed=${encodeURIComponent(bed)};${rest}">${text}</a>`;
const line = ({ id, bed, name, price }: Plant) =>
  `<tr><td class="name">${name}</td><td class="price">$${price.toFixed(2)}</td><td>${link(bed, `a=plant;id=${id}`, 'plant')}</td></tr>`;

/** A site that splits its query before it decodes it. `view` gives the rows and what follows them. */
const site = (view: (query: Record<string, string>, rows: Plant[]) => [Plant[], string]) => ({
  '/': (_: Visit, { req }: { req: { url?: string } }) => {
    const query = Object.fromEntries(new URLSearchParams(req.url!.slice(1).replaceAll(';', '&')));
    if (!query.a || query.a === 'plant' || inBed(query.bed).length === 0) return new Reply(404, 'Not found');
    const [rows, more] = view(query, inBed(query.bed));
    return page(`<table class="stock">${each(rows, line)}${more && `<tr><td colspan="3">${more}</td></tr>`}</table>`);
  },
});

const from = (bed: string, rest: string) => ({
  path: `/?bed=${bed};${rest}`,
  inputs: { bed },
  sample: priced(inBed(bed).slice(0, 2)),
});

test("a list is paged by a parameter after a semicolon, and its rows' own links are not tried as filters", async () => {
  const routes = site(({ bed, pg = '0' }, rows) => {
    const next = Number(pg) + 1;
    return [pageOf(rows, next), next * 5 < rows.length ? link(bed!, `a=list;pg=${next}`, 'next') : ''];
  });
  const built = await build(routes, from('Border', 'a=list'));
  expect(built.strategy).toBe('html_fetch');
  expect(built.site.visits.filter(({ query }) => query.bed?.includes('a=plant'))).toEqual([]);
  await expectEveryBed(built, ['Shade', 'Herbs & Roots', 'Alpine']);
});

const summary = site(({ bed, a }, rows) =>
  a === 'summary' && rows.length > 7 ? [rows.slice(0, 7), link(bed!, 'a=list', '...')] : [rows, ''],
);

test('a summary whose last row links to the rest is not given as the whole list', async () => {
  const built = await build(summary, from('Shade', 'a=summary'));
  await expectEveryBed(built, ['Rockery']);
  await expect(built.call({ bed: 'Border' })).rejects.toThrow('may go on');
});

test('a build that meets such a row goes on to the whole list', async () => {
  await expectEveryBed(await build(summary, from('Border', 'a=summary')), ['Shade', 'Alpine']);
});

import { test } from 'vitest';
import type { Visit } from '../runtime/testing/site.js';
import { atBed, build, expectEveryBed } from './testing/building.js';
import { bedForm, BEDS, each, escape, inBed, nextLink, page, pageOf, table } from './testing/nursery.js';

const paged = (bed: string | undefined, query: Visit['query']) =>
  table(pageOf(inBed(bed), query.page)) + nextLink(query, Number(query.page ?? 1) * 5 < inBed(bed).length);

test('a result page without its form gets other values from the page without the parameter', async () => {
  const list = ({ query }: Visit) => page(query.bed ? paged(query.bed, query) : bedForm());
  await expectEveryBed(await build({ '/': list }, atBed), ['Border', 'Pond']);
});

test("an id in the start address is looked up in the page's select", async () => {
  const options = each(BEDS, (bed, at) => `<option value="${at + 71}">${escape(bed)}</option>`);
  const list = ({ query }: Visit) =>
    page(`<form><select name="b">${options}</select></form>${paged(BEDS[Number(query.b) - 71], query)}`);
  await expectEveryBed(await build({ '/': list }, { ...atBed, path: '/?b=71' }), ['Border', 'Herbs & Roots']);
});

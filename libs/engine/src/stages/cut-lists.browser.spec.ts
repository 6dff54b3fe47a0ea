import { expect, test } from 'vitest';
import type { Visit } from '../runtime/testing/site.js';
import { atBed, build, byBed, expectEveryBed } from './testing/building.js';
import {
  bedForm,
  BEDS,
  each,
  escape,
  inBed,
  nextLink,
  page,
  pageOf,
  plants,
  priced,
  table,
} from './testing/nursery.js';

const linkTo = (bed = '', caption: string) => `<a href="/vo?bed=${encodeURIComponent(bed)}">${caption}</a>`;

test('a page with the first rows and a link to the rest is left for the whole list, though the example fits', async () => {
  const summary = ({ query: { bed } }: Visit) =>
    page(bedForm() + table(inBed(bed).slice(0, 7)) + (inBed(bed).length > 7 ? linkTo(bed, 'Zimu') : ''));
  const built = await build({ '/': summary, '/vo': ({ query }) => page(table(inBed(query.bed))) }, byBed);
  await expectEveryBed(built);
  expect(built.strategy).toBe('html_fetch');
});

test('a link to a wider list, which a short list gains by too, is not the rest of the list', async () => {
  const built = await build(
    {
      '/': ({ query: { bed } }) => page(bedForm() + table(inBed(bed)) + linkTo(bed, '…')),
      '/vo': ({ query: { bed } }) => page(table([...inBed(bed), ...plants.filter((plant) => plant.bed !== bed)])),
    },
    byBed,
  );
  await expectEveryBed(built);
});

test('a link that only the longest lists have, and that brings nothing, is no end of them', async () => {
  const cut = ({ query: { bed = '' } }: Visit) =>
    page(
      bedForm() +
        table(inBed(bed).slice(0, 7)) +
        (inBed(bed).length > 7 ? linkTo(bed, 'Zimu').replace('/vo?', '/?z=all&') : ''),
    );
  await expect(build({ '/': cut }, byBed)).rejects.toThrow('only its longest lists have the control "Zimu"');
});

test('a label that the links of a site put in quotes is sent so', async () => {
  const queryOf = (bed: string) => (bed.includes(' ') ? `in:"${bed}"` : `in:${bed}`);
  const menu = each(BEDS, (bed) => `<li><a href="/?q=${encodeURIComponent(queryOf(bed))}">${escape(bed)}</a></li>`);
  const list = ({ query }: Visit) =>
    page(`<ul>${menu}</ul>${table(inBed(BEDS.find((bed) => queryOf(bed) === query.q)))}`);
  const built = await build({ '/': list }, { ...byBed, steps: undefined });
  await built.expectRows({ bed: 'Herbs & Roots' }, priced(inBed('Herbs & Roots')));
});

test('a link that doubles the size of the page is followed until the list stops growing', async () => {
  const list = ({ query: { bed = '', z = '5' } }: Visit) =>
    page(
      `${bedForm()}<a href="/?bed=${encodeURIComponent(bed)}&z=${Number(z) * 2}">Zimu</a>${table(inBed(bed).slice(0, Number(z)))}`,
    );
  await expectEveryBed(await build({ '/': list }, atBed), ['Border', 'Shade']);
});

test('a page that counts more rows than it leads to makes a tool only for the rows on that page', async () => {
  const routes = { '/': () => page(`<p>1–6 vo 50</p>${table(plants.slice(0, 6))}`) };
  const sample = priced(plants.slice(0, 2));
  await expect(build(routes, { sample })).rejects.toThrow('"1–6 vo 50" counts more rows');
  const built = await build(routes, { sample, task: 'List the plants on the page.' });
  await built.expectRows({}, priced(plants.slice(0, 6)));
});

test('a site that links on from its last page, even a full one, is read to the notice that follows', async () => {
  const list = ({ query }: Visit) => {
    const rows = pageOf(inBed(query.bed), query.page, 3);
    return page(bedForm() + (rows.length > 0 ? table(rows) + nextLink(query, true) : '<p>Zimu vo.</p>'));
  };
  await expectEveryBed(await build({ '/': list }, byBed), ['Border', 'Pond', 'Rockery']);
});

test('the empty state is learned from the one choice without rows, and a second page that appears later is an error', async () => {
  let size = 100;
  const list = ({ query }: Visit) => {
    const rows = inBed(query.bed);
    const shown = table(pageOf(rows, query.page, size)) + nextLink(query, rows.length > size);
    return page(bedForm() + (rows.length > 0 ? shown : '<p>Zimu vo.</p>'));
  };
  const built = await build({ '/': list }, byBed);
  await expectEveryBed(built, ['Orchard']);
  size = 5;
  await expect(built.call({ bed: 'Border' })).rejects.toThrow('expected no further page');
});

const overlapping =
  (isLinked: boolean) =>
  ({ query: { k = '0' } }: Visit) => {
    const from = Number(k) * 3;
    const rows = Array.from({ length: 17 }, (_, at) => `<b>Fern ${at + 11}</b> <i>Vesi ${at % 4}</i>`)
      .map((row, at) => `<li>${isLinked ? `<a href="/p/${at}">${row}</a>` : row}</li>`)
      .slice(from, from + 10);
    return page(`<ul>${rows.join('')}</ul>${from + 10 < 17 ? `<a href="/?k=${Number(k) + 1}">↷</a>` : ''}`);
  };
const ferns = Array.from({ length: 17 }, (_, at) => ({ name: `Fern ${at + 11}`, kind: `Vesi ${at % 4}` }));

test('pages that overlap give each row once', async () => {
  const built = await build({ '/': overlapping(true) }, { inputs: {}, sample: ferns.slice(0, 2) });
  expect(await built.call({})).toEqual(ferns);
});

test('pages that overlap are refused where nothing tells their rows apart', async () => {
  await expect(build({ '/': overlapping(false) }, { inputs: {}, sample: ferns.slice(0, 2) })).rejects.toThrow(
    'repeat rows',
  );
});

import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeForm } from '#recipes';
import { Reply } from '../runtime/testing/site.js';
import { atBed, atSearch, build, byBed, bySearch, change, click, expectEveryBed } from './testing/building.js';
import {
  bedForm,
  BEDS,
  each,
  escape,
  inBed,
  named,
  page,
  plants,
  priced,
  searchForm,
  table,
} from './testing/nursery.js';

test('a filter is held to its choices, which are read again for a new one', async () => {
  const beds = [...BEDS];
  const list = (bed = '') => (beds.includes(bed) ? inBed(bed === 'Meadow' ? 'Pond' : bed) : plants);
  const built = await build({ '/': ({ query }) => page(bedForm(beds) + table(list(query.bed))) }, byBed);
  expect([built.strategy, built.tool.fallback?.strategy]).toEqual(['html_fetch', 'browser_script']);
  expect(built.report.unproved.join()).toContain('No second page was seen');
  await expectEveryBed(built);
  await expect(built.call({ bed: 'Meadow' })).rejects.toMatchObject({ code: 'invalid_input' });
  beds.push('Meadow');
  await built.expectRows({ bed: 'Meadow' }, priced(inBed('Pond')));
});

test('a page in a legacy encoding is searched in that encoding', async () => {
  const built = await build(
    {
      '/': (_, { req }) => {
        const word = new Map(decodeForm(req.url!.split('?')[1] ?? '', 'windows-1252')).get('q');
        const markup = page(searchForm + table(named(word))).replace('utf-8', 'windows-1252');
        return new Reply(200, encode(markup, 'windows-1252'), { 'content-type': 'text/html' });
      },
    },
    bySearch,
  );
  await built.expectRows({ word: 'Érable' }, priced(named('Érable')));
});

test('recommendations in the markup of results are no results', async () => {
  const shelf = (title: string, rows: typeof plants) => `<section><h2>${title}</h2>${table(rows)}</section>`;
  const results = (word?: string) =>
    named(word).length > 0 ? shelf('Found', named(word)) : '<p>No plant matches.</p>';
  const built = await build(
    { '/': ({ query }) => page(searchForm + results(query.q) + shelf('Our picks', plants.slice(20, 23))) },
    atSearch,
  );
  await built.expectRows({ word: 'Rose' }, priced(named('Rose')));
  await built.expectRows({ word: 'cactus' }, []);
});

test('a search that goes straight to its only match', async () => {
  const link = ({ id, name, price }: (typeof plants)[0]) =>
    `<li><a href="/plant/${id}">${name}</a> <em>$${price}</em></li>`;
  const stock = [...plants, { id: 900, name: 'Giant Baobab', bed: '', price: 99 }];
  const built = await build(
    {
      '/': ({ query: { q = '' } }) => {
        const found = stock.filter(({ name }) => name.includes(q));
        if (found.length === 1) return new Reply(302, '', { location: `/plant/${found[0]!.id}` });
        return page(`${searchForm}<ul class="found">${each(q ? found : [], link)}</ul>`);
      },
      '*': ({ path }) => {
        const { name, price } = stock.find(({ id }) => path.endsWith(`/${id}`))!;
        return page(`<h1>${name}</h1><dl><dt>Price</dt><dd>$${price}</dd></dl>`);
      },
    },
    bySearch,
  );
  await built.expectRows({ word: 'Wild Moss' }, priced(named('Wild Moss')));
  await built.expectRows({ word: 'Sage' }, priced(named('Sage')));
});

test('an input that only picks a section of the page', async () => {
  const sections = each(BEDS, (bed) => `<h2>${escape(bed)} (${inBed(bed).length})</h2>${table(inBed(bed))}`);
  await expectEveryBed(await build({ '/': () => page(sections) }, { ...byBed, steps: [click('h2')] }));
});

test('a label that the site knows by an id', async () => {
  const menu = `<ul class="beds">${each(BEDS, (bed, at) => `<li><a href="/?in=${at + 40}">${escape(bed)}</a></li>`)}</ul>`;
  const routes = {
    '/': ({ query }: { query: Record<string, string> }) => page(menu + table(inBed(BEDS[Number(query.in) - 40]))),
  };
  await expectEveryBed(await build(routes, { ...byBed, steps: [click('text/Shade')] }));
});

test('a text that the list cuts short is read from the page of each row', async () => {
  const care = (id: number) =>
    id < 504 ? `Rest ${id}.` : `Keep number ${id} out of the wind, and water it once a week in summer.`;
  const cut = (text: string) => (text.length > 30 ? `${text.slice(0, 30)}…` : text);
  const rowsOf = (bed: string) => inBed(bed).map(({ id, name }) => ({ name, care: care(id) }));
  const item = ({ id, name }: (typeof plants)[0]) =>
    `<li><a href="/plant/${id}">${name}</a><p>${cut(care(id))}</p></li>`;
  const built = await build(
    {
      '/': ({ query }) => page(`${bedForm()}<ul class="found">${each(inBed(query.bed), item)}</ul>`),
      '*': ({ path }) => page(`<p class="care">${care(Number(path.slice(-3)))}</p>`),
    },
    { ...atBed, sample: rowsOf('Shade').slice(0, 2) },
  );
  await built.expectRows({ bed: 'Pond' }, rowsOf('Pond'));
});

test('one record, with a date, on a site whose "not found" has status 200', async () => {
  const built = await build(
    {
      '/': () => page(`<ul>${each(plants, ({ id, name }) => `<li><a href="/plant/${id}">${name}</a></li>`)}</ul>`),
      '*': ({ path }) => {
        const plant = plants.find(({ id }) => path === `/plant/${id}`);
        if (!plant) return page('<h1>This page does not exist</h1>');
        return page(
          `<h1>${plant.name}</h1><table><tr><th>Sown</th><td>March ${(plant.id % 28) + 1}, 2024</td></tr></table>`,
        );
      },
    },
    { inputs: { id: 502 }, sample: { name: 'Giant Rose', sown: '2024-03-27' }, steps: [click('text/Giant Rose')] },
  );
  expect(await built.call({ id: 504 })).toEqual({ name: 'Creeping Thyme', sown: '2024-03-01' });
  await expect(built.call({ id: 7 })).rejects.toMatchObject({ code: 'not_found' });
});

test('a title keeps the words that are marked up inside it', async () => {
  const titleOf = (id: number) => (id % 4 === 0 ? `A <b>rare</b> plant` : `Plant of row ${'ABCD'[id % 4]}`);
  const built = await build(
    {
      '/': () => page(`<ul>${each(plants, ({ id, name }) => `<li><a href="/plant/${id}">${name}</a></li>`)}</ul>`),
      '*': ({ path }) => {
        const id = Number(path.slice(7));
        return id < 600 ? page(`<h1>${titleOf(id)} <span>#${id}</span></h1>`) : new Reply(404);
      },
    },
    { inputs: { id: 502 }, sample: { title: 'Plant of row C' }, steps: [click('text/Giant Rose')] },
  );
  expect(await built.call({ id: 508 })).toEqual({ title: 'A rare plant' });
});

test('ids are read from the page that no other input has narrowed', async () => {
  const rowsOf = (look = '', bed?: string) => named(look).filter((plant) => !bed || plant.bed === bed);
  const list = ({ query }: { query: Record<string, string> }) => {
    const beds = BEDS.filter((bed) => rowsOf(query.q, bed).length > 0);
    const link = (bed: string) =>
      `<li><a href="/?q=${escape(query.q ?? '')}&in=${BEDS.indexOf(bed) + 40}">${escape(bed)}</a></li>`;
    return page(
      `${searchForm}<ul class="beds">${each(beds, link)}</ul>${table(rowsOf(query.q, BEDS[Number(query.in) - 40]))}`,
    );
  };
  const built = await build(
    { '/': list },
    {
      inputs: { word: 'ing', bed: 'Border' },
      sample: priced(rowsOf('ing', 'Border').slice(0, 2)),
      steps: [change('#q', 'ing'), click('form button'), click('text/Border')],
    },
  );
  await built.expectRows({ word: 'Giant', bed: 'Shade' }, priced(rowsOf('Giant', 'Shade')));
  await built.expectRows({ word: 'cactus', bed: 'Pond' }, []);
});

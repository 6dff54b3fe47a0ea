import { expect, test } from 'vitest';
import type { Visit } from '../runtime/testing/site.js';
import { build, byBed, bySearch, change, click, expectEveryBed } from '../stages/testing/building.js';
import {
  bedForm,
  each,
  escape,
  inBed,
  named,
  nextLink,
  page,
  pageOf,
  plants,
  priced,
  searchForm,
  table,
} from '../stages/testing/nursery.js';

test('a next link that goes on past the end, where the last page comes again', async () => {
  const list = ({ query }: Visit) => {
    const all = inBed(query.bed);
    const rows = pageOf(all, Math.min(Number(query.page || 1), Math.ceil(all.length / 5)));
    return page(bedForm() + table(rows) + nextLink(query, rows.length === 5));
  };
  await expectEveryBed(await build({ '/': list }, byBed));
});

test('numbered links, with rows that are wholly alike across a page break', async () => {
  const rowsOf = (bed?: string) => inBed(bed).map((plant, at, all) => (at === 5 || at === 6 ? all[4]! : plant));
  const list = ({ query }: Visit) => {
    const numbers = Array.from({ length: Math.ceil(rowsOf(query.bed).length / 5) }, (_, at) => String(at + 1));
    const link = (number: string) =>
      number === (query.page ?? '1')
        ? `<b>${number}</b>`
        : `<a href="?${escape(new URLSearchParams({ ...query, page: number }))}">${number}</a>`;
    return page(
      `${bedForm()}${table(pageOf(rowsOf(query.bed), query.page))}<nav class="pages">${each(numbers, link)}</nav>`,
    );
  };
  const built = await build({ '/': list }, byBed);
  for (const bed of ['Border', 'Pond']) await built.expectRows({ bed }, priced(rowsOf(bed)));
});

test('a record that is pinned to every page counts once', async () => {
  const item = ({ id, name, price }: (typeof plants)[0]) =>
    `<li><a href="/plant/${id}">${name}</a> <em>$${price}</em></li>`;
  const list = ({ query }: Visit) => {
    const [pinned, ...rest] = inBed(query.bed);
    const rows = pinned ? [pinned, ...pageOf(rest, query.page, 4)] : [];
    return page(
      `${bedForm()}<ul class="found">${each(rows, item)}</ul>${nextLink(query, Number(query.page || 1) * 4 < rest.length)}`,
    );
  };
  await expectEveryBed(await build({ '/': list }, byBed));
});

test('a list that the site cuts off below its stated total is an error', async () => {
  const list = ({ query }: Visit) => {
    const all = named(query.q);
    const hasMore = Number(query.page || 1) * 5 < Math.min(all.length, 15);
    return page(
      `${searchForm}<p>${all.length} results</p>${table(pageOf(all, query.page))}${nextLink(query, hasMore)}`,
    );
  };
  const built = await build({ '/': list }, bySearch);
  await built.expectRows({ word: 'Fern' }, priced(named('Fern')));
  await expect(built.call({ word: 's' })).rejects.toThrow(`total of ${named('s').length} rows, but shows only 15`);
});

test('a form that is posted back with its state', async () => {
  const form = ({ body }: Visit) => {
    const sent = new URLSearchParams(body);
    const [word, at] = sent.has('find')
      ? [sent.get('q')!, 0]
      : JSON.parse(atob(sent.get('viewState') ?? btoa('[null,0]')));
    const number = at + 1;
    const rows = word === null ? [] : named(word);
    const state = btoa(
      JSON.stringify([word, word === null ? 0 : number]).replace(
        /[^ -~]/g,
        (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
      ),
    );
    return page(`<form method="post"><input type="hidden" name="viewState" value="${state}"><input id="q" name="q">
      <button name="find" value="1">Search</button>${table(pageOf(rows, number))}
      ${number * 5 < rows.length ? '<input type="submit" name="on" value="Next">' : ''}</form>`);
  };
  const built = await build({ '/': form }, { ...bySearch, steps: [change('#q', 'Giant'), click('[name=find]')] });
  expect(built.strategy).toBe('html_fetch');
  await built.expectRows({ word: 'ing' }, priced(named('ing')));
});

test('a second page that appears after the build is an error, not a cut list', async () => {
  let size = 100;
  const list = ({ query }: Visit) =>
    page(
      bedForm() + table(pageOf(inBed(query.bed), query.page, size)) + nextLink(query, inBed(query.bed).length > size),
    );
  const built = await build({ '/': list }, byBed);
  size = 5;
  await expect(built.call({ bed: 'Border' })).rejects.toThrow('expected no further page');
});

test('"slow down" with status 200 in place of a later page is an error', async () => {
  let isBusy = false;
  const list = ({ query }: Visit) => {
    if (isBusy && query.page) return '<p>Please slow down.</p>';
    const rows = inBed(query.bed);
    return page(
      bedForm() + table(pageOf(rows, query.page)) + nextLink(query, Number(query.page || 1) * 5 < rows.length),
    );
  };
  const built = await build({ '/': list }, byBed);
  isBusy = true;
  await expect(built.call({ bed: 'Border' })).rejects.toThrow("expected the list's page");
});

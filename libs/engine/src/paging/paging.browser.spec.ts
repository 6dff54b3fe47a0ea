import { expect, test } from 'vitest';
import { NOBODY, ONLY_READS, type Asker } from '../questions/types.js';
import { redirect, Reply, type Visit } from '../runtime/testing/site.js';
import { atBed, atSearch, build, bySearch, change, click, expectEveryBed } from '../stages/testing/building.js';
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

test('a next link that goes on past the end, where the last page comes again, and "slow down" in its place', async () => {
  let isBusy = false;
  const list = ({ query }: Visit) => {
    if (isBusy && query.page) return '<p>Please slow down.</p>';
    const all = inBed(query.bed);
    const rows = pageOf(all, Math.min(Number(query.page || 1), Math.ceil(all.length / 5)));
    return page(bedForm() + table(rows) + nextLink(query, rows.length === 5));
  };
  const built = await build({ '/': list }, atBed);
  await expectEveryBed(built);
  isBusy = true;
  await expect(built.call({ bed: 'Border' })).rejects.toThrow("expected the list's page");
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
  const built = await build({ '/': list }, atBed);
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
  await expectEveryBed(await build({ '/': list }, atBed));
});

test('a list that the site cuts off below its stated total is an error', async () => {
  const list = ({ query }: Visit) => {
    const all = named(query.q);
    const hasMore = Number(query.page || 1) * 5 < Math.min(all.length, 15);
    return page(
      `${searchForm}<p>${all.length} results</p>${table(pageOf(all, query.page))}${nextLink(query, hasMore)}`,
    );
  };
  const built = await build({ '/': list }, atSearch);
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

test('a sample from a later page, behind a consent wall, with words of no language', async () => {
  const choices: string[] = [];
  const consent = ({ method, body }: Visit) => {
    if (method === 'POST') choices.push(new URLSearchParams(body).get('choice')!);
    const buttons =
      '<button name="choice" value="all">Accept all</button><button name="choice" value="few">Reject all</button>';
    return method === 'POST'
      ? new Reply(302, '', { location: '/', 'set-cookie': 'asked=1' })
      : page(`<p>We use cookies.</p><form method="post">${buttons}</form>`);
  };
  const list = ({ query, headers }: Visit) => {
    if (!headers.cookie) return redirect('/wall');
    const [rows, at] = [inBed(query.bed), Number(query.vo || 1)];
    const link = (to: number, text: string) =>
      pageOf(rows, to).length > 0 && to > 0
        ? `<a href="?${escape(new URLSearchParams({ ...query, vo: String(to) }))}">${text}</a>`
        : '';
    return page(`${bedForm()}${table(pageOf(rows, at))}<p>${link(at - 1, 'Bako')} ${link(at + 1, 'Zimu')}</p>`);
  };
  const built = await build(
    { '/': list, '/wall': consent },
    { inputs: { bed: 'Border' }, sample: priced(inBed('Border').slice(10)) },
  );
  expect(built.strategy).toBe('html_fetch');
  await expectEveryBed(built);
  expect(new Set(choices)).toEqual(new Set(['few']));
});

test('a list that keeps only the rows in view', async () => {
  const rows = priced(plants.slice(0, 18));
  const coded = btoa(encodeURIComponent(JSON.stringify(rows)));
  const list = () =>
    page(`<div id="box" style="height: 300px; overflow-y: auto"><ul style="margin: 0; box-sizing: border-box; height: ${rows.length * 50}px"></ul></div>
    <script>
      const rows = JSON.parse(decodeURIComponent(atob('${coded}')));
      function draw() {
        const first = Math.floor(box.scrollTop / 50);
        box.firstChild.style.paddingTop = first * 50 + 'px';
        box.firstChild.innerHTML = rows.slice(first, first + 7)
          .map(({ name, price }) => '<li style="height: 50px"><b>' + name + '</b> <i>$' + price.toFixed(2) + '</i></li>').join('');
      }
      box.onscroll = draw;
      draw();
    </script>`);
  const built = await build({ '/': list }, { inputs: {}, sample: rows.slice(0, 2) });
  expect(await built.call({})).toEqual(rows);
});

test('a POST search that nothing explains is one question, for its pager too', async () => {
  const sent: string[] = [];
  const list = ({ method, body }: Visit) => {
    const { wu = '', vo = '1' } = Object.fromEntries(new URLSearchParams(body));
    if (method === 'POST') sent.push(wu);
    const rows = wu ? named(wu) : [];
    const on = Number(vo) * 5 < rows.length ? `<button name="vo" value="${Number(vo) + 1}">Zimu</button>` : '';
    return page(`<form method="post"><input name="wu"><button>Pela</button></form>${table(pageOf(rows, vo))}
      <form method="post"><input type="hidden" name="wu" value="${escape(wu)}">${on}</form>`);
  };
  const request = { ...bySearch, steps: undefined };
  await expect(build({ '/': list }, { ...request, asker: NOBODY })).rejects.toMatchObject({
    question: { kind: 'request' },
  });
  expect(sent).toEqual([]);

  const asked: string[] = [];
  const asker: Asker = { ask: ({ key }) => (asked.push(key), Promise.resolve(ONLY_READS)), recall: () => undefined };
  const built = await build({ '/': list }, { ...request, asker });
  await built.expectRows({ word: 'ing' }, priced(named('ing')));
  expect(asked).toHaveLength(1);
  expect(built.tool.postsSearch).toBe(true);
});

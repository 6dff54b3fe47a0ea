import { expect, test } from 'vitest';
import { AnswerNeeded, NONE, ONLY_READS, type Asker } from '../questions/types.js';
import { Reply, type Visit } from '../runtime/testing/site.js';
import { itemsOf, listOf, SHELVES, SIZE, startStudy } from './testing/lists.js';

interface View {
  shelf: string;
  /** From 0. */
  at: number;
  pages: number;
}

const link = (href: string, caption: string | number, isThere = true) =>
  isThere ? `<a href="${href}">${caption}</a> ` : '';
const icon = (path: string) => `<svg><path d="${path}"/></svg>`;
const cursorOf = (at: number) => btoa(`after:${at}`);
const answering = (answer: string): Asker => ({ ask: () => Promise.resolve(answer), recall: () => undefined });

function listWith(pager: (view: View) => string, atOf: (visit: Visit) => number) {
  return (visit: Visit) => {
    const shelf = visit.query.s ?? new URLSearchParams(visit.body).get('s') ?? '';
    const all = visit.query.o ? itemsOf(shelf).reverse() : itemsOf(shelf);
    const view = { shelf, at: atOf(visit) || 0, pages: Math.ceil(all.length / SIZE) };
    const rows = all.slice(view.at * SIZE).slice(0, Number(visit.query.w ?? SIZE));
    const decoys = link(`/?s=${shelf}&o=1`, 'Rumo') + link('/?s=long', 'Teva');
    return rows.length === 0 ? '<p>Nolu dema</p>' : `<h1>Dalo</h1>${listOf(rows)}${decoys}<div>${pager(view)}</div>`;
  };
}

const byNumber = ({ query }: Visit) => Number(query.k) - 1;
const around = (href: (view: View) => string, back: string, on: string) => (view: View) =>
  link(href({ ...view, at: view.at - 1 }), back, view.at > 0) +
  link(href({ ...view, at: view.at + 1 }), on, view.at + 1 < view.pages);
const numbered = ({ shelf, at }: View) => `/?s=${shelf}&k=${at + 1}`;

test.each<[string, Parameters<typeof listWith>[0], Parameters<typeof listWith>[1]]>([
  ['words of no language', around(numbered, 'Bako', 'Zimu'), byNumber],
  ['icons that are alike', around(numbered, icon('M0'), icon('M0')), byNumber],
  ['a link on the last page too', (view) => link(numbered({ ...view, at: view.at + 1 }), 'Zimu'), byNumber],
  [
    'numbers from 0, with a link to the last page',
    (view) =>
      around(({ shelf, at }) => `/?s=${shelf}&k=${at}`, 'Bako', 'Zimu')(view) +
      link(`/?s=${view.shelf}&k=${view.pages - 1}`, '⇥'),
    ({ query }) => Number(query.k),
  ],
  [
    'a window of numbers over offsets',
    ({ shelf, at, pages }) =>
      [-2, -1, 0, 1, 2]
        .map((step) =>
          step === 0
            ? `<b>${at + 1}</b>`
            : link(`/?s=${shelf}&k=${(at + step) * SIZE}`, at + step + 1, at + step >= 0 && at + step < pages),
        )
        .join(''),
    ({ query }) => Number(query.k) / SIZE,
  ],
  [
    'an offset beside a size, which other links raise',
    ({ shelf, at, pages }) =>
      link(`/?s=${shelf}&w=${SIZE}&k=${(at + 1) * SIZE}`, 'Zimu', at + 1 < pages) +
      link(`/?s=${shelf}&w=${SIZE * 5}&k=${at * SIZE}`, 'Vako'),
    ({ query }) => Number(query.k) / SIZE,
  ],
  [
    'a link that also sets a constant 1',
    around(({ shelf, at }) => `/?s=${shelf}&z=1&k=${at + 1}`, 'Bako', 'Zimu'),
    byNumber,
  ],
  [
    'a number in the path',
    around(({ shelf, at }) => `/vo/${at + 1}?s=${shelf}`, '◂', '▸'),
    ({ path }) => Number(path.split('/')[2]) - 1,
  ],
  [
    'cursors both ways',
    around(({ shelf, at }) => `/?s=${shelf}&k=${cursorOf(at)}`, icon('M1'), icon('M2')),
    ({ query }) => Number(atob(query.k ?? '').slice(6)),
  ],
  [
    'an address for a script',
    (view) => (view.at + 1 < view.pages ? `<div data-vu="${numbered({ ...view, at: view.at + 1 })}"></div>` : ''),
    byNumber,
  ],
  [
    'a GET form',
    ({ shelf, at, pages }) =>
      `<form><input type="hidden" name="s" value="${shelf}">${at + 1 < pages ? `<button name="k" value="${at + 2}">Zimu</button>` : ''}</form>`,
    byNumber,
  ],
])('%s', async (_, pager, atOf) => {
  const { learn, read } = await startStudy({ '*': listWith(pager, atOf) });
  const step = await learn();
  for (const shelf of Object.keys(SHELVES)) expect(await read(step, { shelf })).toEqual(itemsOf(shelf));
});

test('pages are full though some of their rows stand twice', async () => {
  const list = listWith(around(numbered, 'Bako', 'Zimu'), byNumber);
  const withCopies = (visit: Visit) =>
    visit.query.k === '2' ? list(visit).replace(/<li>(\w+)<\/li>/g, '$&<li class="narrow">$1</li>') : list(visit);
  const { learn } = await startStudy({ '*': withCopies });
  expect((await learn()).paginate).toBeDefined();
});

test('another order of a list is no second page, though its rows are new', async () => {
  const { learn } = await startStudy({
    '/': listWith(
      () => '',
      () => 0,
    ),
  });
  expect((await learn()).paginate).toBeUndefined();
});

test('a filter that a short list has too is no second page', async () => {
  const list = ({ query }: Visit) =>
    query.f ? listOf(['x1', 'x2']) : listOf(itemsOf(query.s)) + link(`/?s=${query.s}&f=1`, 'Rumo');
  const { learn } = await startStudy({ '/': list });
  expect((await learn()).paginate).toBeUndefined();
});

test.each([
  ['by its input', '/middle', (to: string) => `/${to}`],
  ['that keeps the input', '/?s=middle', (to: string) => `/?s=middle&n=2&to=${to}`],
])('a link to the next record %s is not followed as paging', async (_, address, href) => {
  const record = ({ path, query }: Visit) => {
    const shelf = query.to ?? query.s ?? path.slice(1);
    return `<h1>${shelf}</h1>${listOf(itemsOf(shelf))}<a rel="next" href="${href('exact')}">Next</a>`;
  };
  const { learn } = await startStudy({ '*': record }, address);
  expect((await learn()).paginate).toBeUndefined();
});

const postedPager = listWith(
  ({ shelf, at, pages }) =>
    `<form method="post" action="/"><input type="hidden" name="s" value="${shelf}">
    ${at > 0 ? `<button name="k" value="${at}">Bako</button>` : ''}${at + 1 < pages ? `<button name="k" value="${at + 2}">Zimu</button>` : ''}</form>`,
  ({ body }) => Number(new URLSearchParams(body).get('k') ?? 1) - 1,
);

test('a POST pager is a question, and is sent only once that is answered', async () => {
  for (const asker of [undefined, answering(NONE)]) {
    const { learn, site } = await startStudy({ '/': postedPager }, undefined, asker);
    const failure = await learn().catch((error: unknown) => error);
    if (asker) expect(failure).toMatchObject({ message: expect.stringContaining('may not be sent') as string });
    else
      expect((failure as AnswerNeeded).question).toMatchObject({
        kind: 'request',
        isForCaller: true,
        options: [{ id: ONLY_READS }],
      });
    expect(site.visits.filter(({ method }) => method === 'POST')).toEqual([]);
  }
  const { learn, read } = await startStudy({ '/': postedPager }, undefined, answering(ONLY_READS));
  expect(await read(await learn(), { shelf: 'long' })).toEqual(itemsOf('long'));
});

const TOKEN = '<input type="hidden" name="zu" value="Xy7Kq2Lm9Pw4">';
const posting = (action: string, inner: string) => `<form method="post" action="${action}">${TOKEN}${inner}</form>`;
const COMMANDS = ['kesu', 'lomi:1,day', 'lomi:2,day'].map(
  (each) => `<button name="do" value="${each}">A ${each}</button>`,
);
const aboveList = (shelf: string, more = '') =>
  posting('/leave', '') + (shelf === 'long' ? posting('', COMMANDS.join('')) + more : '') + listOf(itemsOf(shelf));

test.each<[string, (shelf: string) => string]>([
  ['among commands above the list, with a token that other forms send too', aboveList],
  [
    'below short lists too, with the id of each record',
    (shelf) =>
      listOf(itemsOf(shelf)) +
      posting('', `<input type="hidden" name="of" value="${shelf === 'long' ? 20 : 900}"><button>Kesu</button>`),
  ],
  [
    'below lists of about one length, with the id of each record',
    (shelf) => {
      const rows = { short: 8, middle: 9, long: 10 }[shelf] ?? 0;
      const id = `<input type="hidden" name="of" value="${rows + 3}"><button>Kesu</button>`;
      return posting('/leave', '') + listOf(itemsOf('long').slice(0, rows)) + posting('', id);
    },
  ],
])('a POST button is neither sent nor asked about: %s', async (_, page) => {
  const { learn, site } = await startStudy({ '/': ({ query }) => page(query.s!) });
  expect((await learn()).paginate).toBeUndefined();
  expect(site.visits.filter(({ method }) => method === 'POST')).toEqual([]);
});

test('such a button is asked about where the list says that it has more rows', async () => {
  const { learn } = await startStudy({ '/': ({ query }) => aboveList(query.s!, '<p>1–23 vo 60</p>') });
  await expect(learn()).rejects.toBeInstanceOf(AnswerNeeded);
});

test('a control in a row, or one that leaves the list, is never tried', async () => {
  const list = ({ query: { s } }: Visit) =>
    listOf(itemsOf(s).map((item) => item + link(`/?s=${s}&x=2`, '✕'))) +
    link('/wipe?n=2', '✕') +
    link(`/wipe?s=${s}&t=a1b2c3d4`, 'Kesu');
  const { learn, site } = await startStudy({ '/': list });
  await learn();
  expect(site.visits.filter(({ path, query }) => path !== '/' || query.x)).toEqual([]);
});

test('a promised page without rows is asked for again, and is then an error', async () => {
  let notices = 0;
  const list = listWith(around(numbered, 'Bako', 'Zimu'), byNumber);
  const { learn, read } = await startStudy({
    '/': (visit) => (visit.query.k === '2' && notices-- > 0 ? new Reply(200, '<p>Vesi tamo</p>') : list(visit)),
  });
  const step = await learn();
  notices = 1;
  expect(await read(step, { shelf: 'middle' })).toEqual(itemsOf('middle'));
  notices = Infinity;
  await expect(read(step, { shelf: 'middle' })).rejects.toThrow('has no rows, though the list led on to it');
});

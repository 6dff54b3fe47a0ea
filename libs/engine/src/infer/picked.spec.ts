import { expect, it } from 'vitest';
import { each, line, solve, table } from '../solve/testing/solving.js';
import { answering, questionOf, read } from './testing/reading.js';

const PEOPLE = ['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo'];
const TITLES = ['Emma', 'Kim', 'Heidi', 'Walden', 'Ivanhoe', 'Beloved'];

/** Picks on the page by the task's words, and solves with what was picked. */
async function build(body: string, task: string, fields: string[], others: string[] = [], asker = answering()) {
  return solve(body, await read(body, { task, fields, asker }), { task, others });
}

it('keeps to the column that a name picked, though another agrees with it on the whole page', async () => {
  const books = (shift: number) =>
    table(
      ['Title', 'Holder', 'Writer'],
      each(TITLES, (title, at) => line(title, PEOPLE[(at + shift) % 6], PEOPLE[at])),
    );
  const { read: rowsOf, questions } = await build(books(0), 'List the books.', ['title', 'author'], [books(1)]);
  expect(questions).toEqual([]);
  expect(rowsOf(books(1)).map(({ author }) => author)).toEqual(PEOPLE);
});

it('keeps to the column that an answer picked, which only the last row tells from another', async () => {
  const body = `<ul>${each(TITLES, (title, at) => `<li><h3>${title}</h3><i>${PEOPLE[at]} Lane</i> <u>${at < 5 ? PEOPLE[at] : 'Zoe'} Lane</u></li>`)}</ul>`;
  const asker = {
    ...answering(),
    ask: async ({ options }: Parameters<ReturnType<typeof answering>['ask']>[0]) =>
      options.find(({ rows }) => rows!.at(-1)!.holder === 'Zoe Lane')!.id,
  };
  const { rows, questions } = await build(body, 'List the books.', ['title', 'holder'], [], asker);
  expect([questions, rows.at(-1)]).toEqual([[], { title: 'Beloved', holder: 'Zoe Lane' }]);
});

it('leaves out a note that only a late row has', async () => {
  const body = table(
    ['Title'],
    each(TITLES, (title, at) => line(at === 5 ? `${title} <small>new</small>` : title)),
  );
  expect((await build(body, 'List the books.', ['title'])).rows).toEqual(TITLES.map((title) => ({ title })));
});

it('asks whether a badge in one row is part of its value', async () => {
  const badge = (at: number) => (at === 0 ? ' <span class="flag">New</span>' : '');
  const body = table(
    ['Title', 'Holder'],
    each(TITLES, (title, at) => line(title + badge(at), PEOPLE[at])),
  );
  expect(await questionOf(build(body, 'List the books.', ['title', 'holder']))).toMatchObject({ kind: 'field' });
});

it('leaves rows out by a label that no kept row has', async () => {
  const books = (lent: number) =>
    `<ul>${each(TITLES, (title, at) => `<li><h3>${title}</h3>${at % 3 === lent ? '<i class="state">Lent</i>' : ''}</li>`)}</ul>`;
  const { read: rowsOf } = await build(books(0), 'List the books that are not lent.', ['title']);
  expect(rowsOf(books(1)).map(({ title }) => title)).toEqual(['Emma', 'Heidi', 'Walden', 'Beloved']);
});

it('compares by a former reader only if that goes by name', async () => {
  const body = table(
    ['Title', 'Year', 'Pages'],
    each(TITLES, (title, at) => line(title, 1900 + at, 100 * at)),
  );
  const solveWith = (column: string | number) =>
    solve(body, {
      ...{ inputs: {}, returns: 'list', notes: [], sample: [{ title: 'Ivanhoe' }, { title: 'Beloved' }] },
      conditions: [
        { name: 'pages', tests: [{ is: 'at_least', value: '400' }], known: [], formerly: { select: { column } } },
      ],
    });
  expect((await solveWith('Pages')).rows).toEqual([{ title: 'Ivanhoe' }, { title: 'Beloved' }]);
  await expect(solveWith(1)).rejects.toThrow('no place for the value');
});

it('takes a first row of plain titles for no row', async () => {
  const body = `<table>${line('Title', 'Year')}${each(TITLES, (title, at) => line(`<a href="/${at}">${title}</a>`, 1850 + at))}</table>`;
  const { rows } = await build(body, 'List the books.', ['title']);
  expect(rows).toEqual(TITLES.map((title) => ({ title })));
});

import { describe, expect, it } from 'vitest';
import { listOf, questionOf, read, tableOf } from './testing/reading.js';

const task = 'List the books.';
const firstRow = async (body: string, fields: object, more = {}) =>
  (await read(body, { task, fields: fields as never, ...more })).rows[0];

describe('a value among others', () => {
  const each = (row: (title: string, name: string, day: string) => string) =>
    listOf(row('Emma', 'Ada Lane', '3 May 2020'), row('Ivanhoe', 'Bo Chen', '4 June 2021'));
  const titled = (rest: (name: string, day: string) => string) =>
    each((title, name, day) => `<h3>${title}</h3>${rest(name, day)}`);
  const cells = (header: string, ...texts: string[]) => tableOf([header], ...texts.map((text) => [text]));
  const grid = (role: string, ...texts: string[]) =>
    `<div role="row">${texts.map((text) => `<div role="${role}">${text}</div>`).join('')}</div>`;

  it.each([
    ['a byline', titled((name) => `<p class="author">by ${name}</p>`), { author: 'Ada Lane' }],
    [
      'a dated byline',
      titled((name, day) => `<p>Posted by ${name} on ${day}</p>`),
      { author: 'Ada Lane', date: '3 May 2020' },
    ],
    ['a dateline', titled((_, day) => `<p class="date">Published ${day}</p>`), { date: '3 May 2020' }],
    ['a line of counts', titled((name) => `<p>2 KB (${name.length} words)</p>`), { words: 8 }],
    [
      'a link with a note',
      cells('Book', '<a href="/1">Emma</a> by Ada', '<a href="/2">Kim</a> by Bo'),
      { book: 'Emma' },
    ],
    ['a line above another', cells('Name', '<b>Ada</b><p>Clerk</p>', '<b>Bo</b><p>Cook</p>'), { name: 'Ada' }],
    [
      'lines that belong together',
      cells('Address', '<b>Mill</b><p>Oslo</p>', '<b>Farm</b><p>Bergen</p>'),
      { address: 'Mill Oslo' },
    ],
    [
      'a name with a count',
      each((title) => `<a href="/${title}">${title} <i class="badge">4</i></a>`),
      { name: 'Emma' },
    ],
    [
      'a former price',
      titled((name) => `<s class="old-price">$9${name.length}</s> <b>$${name.length}</b>`),
      { price: 8 },
    ],
    [
      'a link after its category',
      each((title, name) => `<a class="category" href="/c">${name}</a> <a class="x" href="/t">${title}</a>`),
      { title: 'Emma' },
    ],
    ['a column of serials that is named for the rows', cells('Book', '#71', '#72'), { id: 71 }],
    ['a column of serials', cells('#', '71', '72'), { id: 71 }],
    ['a header for the same event', cells('Last modified', '3 May 2020', '4 May 2020'), { updated_at: '3 May 2020' }],
    ['a header for what is counted', cells('Members', '3', '9'), { member_count: 3 }],
    [
      'a grid of roles',
      `<div role="grid"><div>${grid('columnheader', 'Shelf', 'Room')}</div><div>${grid('cell', 'A1', 'West')}${grid('cell', 'B2', 'East')}</div></div>`,
      { room: 'West' },
    ],
    [
      'headers in a table of their own',
      `<div>${tableOf(['Shelf', 'Room'])}<table><tr><td>A1<td>West<tr><td>B2<td>East</table></div>`,
      { room: 'West' },
    ],
  ])('is found in %s', async (_, body, row) => {
    const types = Object.fromEntries(Object.entries(row).map(([name, value]) => [name, typeof value]));
    expect(await firstRow(body, types)).toEqual(row);
  });

  it.each([
    ['who replied last', titled((name) => `<p>Last reply by <a href="/u">${name}</a></p>`), 'author'],
    [
      'who is named under "Last post"',
      tableOf(['Title', 'Last post'], ['Emma', 'by <i>Ada</i>'], ['Kim', 'by <i>Bo</i>']),
      'author',
    ],
    ['the day of another event', titled((_, day) => `<p>Updated <time>${day}</time></p>`), 'publication_date'],
    [
      'a frame of other values',
      titled((name, day) => `<div class="body"><b>${name} is a fine reader</b><div>${day.slice(0, 5)}</div></div>`),
      'description',
    ],
    ["another thing's name", tableOf(['Title', 'Project name'], ['Emma', 'Mill'], ['Kim', 'Farm']), 'name'],
    ['the serial under the name of the rows', tableOf(['Book', 'Title'], ['#71', 'Emma'], ['#72', 'Kim']), 'name'],
    ['a count of the rows', tableOf(['#', 'Title'], [1, 'Emma'], [2, 'Kim']), 'id'],
  ])('is not %s', async (_, body, field) => {
    expect(await questionOf(firstRow(body, ['title', field]))).toMatchObject({ key: `field/${field}` });
  });

  it.each([
    ['small headings', '<div><h4>Shelf</h4><p>A1</p><h4>Room</h4><p>West</p></div>', { shelf: 'A1' }],
    ['bold words', listOf('<b>Shelf</b> A1', '<b>Room</b> West'), { shelf: 'A1' }],
    [
      'labelled items',
      listOf('<b>Added:</b> <i>3 May 2020</i>', '<b>Due:</b> <i>9 May 2020</i>'),
      { created: '3 May 2020' },
    ],
    ['marked cells', '<table><tr><td class="k">Room<td>West<td class="k">Shelf<td>A1</table>', { shelf: 'A1' }],
    ['a heading with a serial', '<h1>Book #7: Emma<a href="#top">¶</a></h1>', { title: 'Emma' }],
    ['a heading with a version', '<h1>emma 1.2.0</h1>', { name: 'emma' }],
  ])("is found on a record's page with %s", async (_, body, row) => {
    const more = { task: 'On the site, get one page by its name.', inputs: { name: 'emma' } };
    expect(await firstRow(`${body}<p>Some more.</p>`, Object.keys(row), more)).toEqual(row);
  });

  it.each([
    ['a box', '<h2>Details</h2><p>Emma</p><div class="box-title">On loan</div>'],
    ['a section', '<p>Emma</p><h2>Why we like it</h2><p>It is witty.</p><h2>Where it is</h2><p>Upstairs.</p>'],
  ])('is not the title of %s on the page of a record', async (_, body) => {
    expect(await questionOf(firstRow(body, ['title'], { task: 'Get one book.' }))).toMatchObject({ kind: 'field' });
  });

  it('is not in the article that frames a page', async () => {
    const body = `<article><h1 class="title">Our books</h1>${tableOf(['Heading'], ['Emma'], ['Kim'])}</article>`;
    expect(await firstRow(body.replace('<thead>', '').replace('</thead><tbody>', ''), ['title'])).toEqual({
      title: 'Emma',
    });
  });

  it("is found by its row's label under the headers of a table of facts", async () => {
    const body = '<table><tr><th>Fact<th>Value<tr><th>Room<td>West<tr><th>Shelf<td>A1</table>';
    expect(await firstRow(body, ['shelf'], { task: 'Get one book.' })).toEqual({ shelf: 'A1' });
  });

  it('is read across an index by letter', async () => {
    const group = (letter: string) => `<div><h3>${letter}</h3>${listOf(`${letter}lder`, `${letter}sh`)}</div>`;
    const { conditions } = await read(group('A') + group('B'), {
      task: 'List all pages, with title.',
      fields: ['title'],
    });
    expect(conditions).toEqual([]);
  });
});

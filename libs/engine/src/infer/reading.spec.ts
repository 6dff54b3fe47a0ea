import { describe, expect, it } from 'vitest';
import { expectFailure } from '../runtime/testing/site.js';
import { answering, listOf, questionOf, read, tableOf } from './testing/reading.js';

const task = 'List the books.';
const firstRow = async (body: string, fields: object, more = {}) =>
  (await read(body, { task, fields: fields as never, ...more })).rows[0];

describe('fields', () => {
  it.each([
    ['a header', tableOf(['Shelf', 'Title'], ['A1', 'Emma'], ['B2', 'Ivanhoe']), 'title', 'Emma'],
    ['a header that names the rows', tableOf(['Shelf', 'Book'], ['A1', 'Emma'], ['B2', 'Ivanhoe']), 'name', 'Emma'],
    [
      'a class, cut short',
      listOf('<b>Emma</b> <i class="ref">R-1</i>', '<b>Ivanhoe</b> <i class="ref">R-2</i>'),
      'reference',
      'R-1',
    ],
    [
      'the word before it',
      listOf('<b>Emma</b> by <i>Austen</i>', '<b>Ivanhoe</b> by <i>Scott</i>'),
      'author',
      'Austen',
    ],
    [
      'a label',
      listOf('<h3>Emma</h3><p><b>Shelf:</b> A1</p>', '<h3>Ivanhoe</h3><p><b>Shelf:</b> B2</p>'),
      'shelf',
      'A1',
    ],
    [
      'being the heading',
      listOf('<i>new</i><h3><a href="/1">Emma</a></h3>', '<i>old</i><h3><a href="/2">Ivanhoe</a></h3>'),
      'title',
      'Emma',
    ],
    [
      'being the link of the heading',
      listOf(
        '<h3><a href="/1">Emma</a></h3> <a href="/a">Austen</a>',
        '<h3><a href="/2">Ivanhoe</a></h3> <a href="/s">Scott</a>',
      ),
      'url',
      'http://library.test/1',
    ],
    [
      'looking like a date',
      listOf('<b>Emma</b> <i>3 May 2020</i>', '<b>Ivanhoe</b> <i>4 June 2021</i>'),
      'date',
      '3 May 2020',
    ],
    ['a key in its text', listOf('book{room="West",shelf="A1"}', 'book{room="East",shelf="B2"}'), 'shelf', 'A1'],
    [
      'a term and its definitions',
      '<dl><dt><a href="/1">Emma</a></dt><dd class="shelf">A1</dd><dt><a href="/2">Ivanhoe</a></dt><dd class="shelf">B2</dd></dl>',
      'shelf',
      'A1',
    ],
  ])('finds one by %s', async (_, body, field, value) => {
    expect(await firstRow(body, [field])).toEqual({ [field]: value });
  });

  it("names bare values by the keys of the page's data", async () => {
    const data = [
      { title: 'Emma', holder: { name: 'Ada' } },
      { title: 'Ivanhoe', holder: { name: 'Bo' } },
    ];
    const body = listOf('<div>Ada</div><div>Emma</div>', '<div>Bo</div><div>Ivanhoe</div>');
    expect(await firstRow(body, ['title', 'holder'], { data })).toEqual({ title: 'Emma', holder: 'Ada' });
  });

  it("leaves a row's buttons, hidden text and ids out of its values", async () => {
    const cell = (title: string, id: number) =>
      `<a href="/b/${id}">${title}</a> <em>${id}</em><span class="sr-only">Row</span><div class="row-actions">Edit</div>`;
    expect(await firstRow(tableOf(['Title'], [cell('Emma', 71)], [cell('Ivanhoe', 72)]), ['title'])).toEqual({
      title: 'Emma',
    });
  });

  it('reads numbers as the whole column writes them, and flags', async () => {
    const body = tableOf(['Price', 'Lent'], ['1.250 €', 'Yes'], ['12,50 €', 'No']);
    expect(await firstRow(body, { price: 'number', lent: 'boolean' })).toEqual({ price: 1250, lent: true });
  });

  it("does what the task says of a value's form", async () => {
    const body = tableOf(['Edition', 'State', 'Due'], ['v2.1', 'lent', '23/04/2025'], ['v3.0', 'free', '02/05/2025']);
    const said = 'List the books, with edition (without the leading v), state (LENT or FREE) and due (ISO).';
    expect(await firstRow(body, ['edition', 'state', 'due'], { task: said })).toEqual({
      edition: '2.1',
      state: 'LENT',
      due: '2025-04-23',
    });
  });

  it('takes names and types from the sentence, or else from the page', async () => {
    const body = tableOf(['Title', 'Shelf code', 'Pages'], ['Emma', '007', '474'], ['Ivanhoe', '012', '1,002']);
    expect((await read(body, { task: 'List the books with their title and pages.' })).rows[0]).toEqual({
      title: 'Emma',
      pages: 474,
    });
    expect((await read(body, { task })).rows[1]).toEqual({ title: 'Ivanhoe', shelf_code: '012', pages: 1002 });
  });

  it('proposes a price for amounts of money that the page does not name', async () => {
    const body = listOf('<h3>Emma</h3><p>£9.50</p>', '<h3>Ivanhoe</h3><p>£12.00</p>');
    expect((await read(body, { task })).rows[0]).toEqual({ title: 'Emma', price: 9.5 });
  });

  it('takes no field from an empty form beside a record', async () => {
    const body =
      '<h1>Emma</h1><p>By <a rel="author" href="/a">Austen</a></p><form method="post"><label>Name <input name="author"></label></form>';
    expect((await read(body, { task: 'Get one book.', fields: ['author'] })).rows).toEqual([{ author: 'Austen' }]);
  });

  it("reads a record from its page's heading and labels", async () => {
    const body =
      '<nav><a href="/">Shelf</a></nav><h1>Emma <span>#7</span></h1><dl><dt>Shelf</dt><dd>A1</dd><dt>Pages</dt><dd>474</dd></dl>';
    const { rows, returns } = await read(body, {
      task: 'Get one book.',
      fields: { title: 'string', shelf: 'string', pages: 'number' },
    });
    expect([returns, rows]).toEqual(['record', [{ title: 'Emma', shelf: 'A1', pages: 474 }]]);
  });
});

describe('a close call is a question', () => {
  it.each([
    ['two columns fit', ['Title', 'List price', 'Sale price'], ['Emma', '£9', '£7'], 'price'],
    [
      'a header only begins with the name',
      ['Title', 'Author email', 'Shelf'],
      ['Emma', 'j@example.org', 'A1'],
      'author',
    ],
    ['the only date is another', ['Title', 'Added', 'Shelf'], ['Emma', '2020-01-02', 'A1'], 'due_date'],
    ['one column is left over', ['Title', 'Room'], ['Emma', 'West'], 'shelf'],
  ])('when %s', async (_, headers, row, field) => {
    const body = tableOf(
      headers,
      row,
      row.map((cell) => cell.replace(/[0-9a]/, '3')),
    );
    expect(await questionOf(read(body, { task, fields: ['title', field] }))).toMatchObject({
      kind: 'field',
      key: `field/${field}`,
    });
  });

  it('takes the answer, and fails on "none"', async () => {
    const body = tableOf(['Title', 'List price', 'Sale price'], ['Emma', '£9', '£7'], ['Ivanhoe', '£8', '£5']);
    const fields = { title: 'string', price: 'number' };
    expect(await firstRow(body, fields, { asker: answering('Sale price') })).toEqual({ title: 'Emma', price: 7 });
    await expectFailure(
      firstRow(body, fields, { asker: answering('none') }),
      'build_failed',
      /no value for the field "price"/,
    );
  });

  it.each([
    ['another currency', 'price (in euros)', { price: 'number' }, ['£9', '£8']],
    ['dates that read two ways', 'price (ISO)', ['price'], ['03/04/2025', '05/06/2025']],
    ['an instruction that is not known', 'price (only the first word)', ['price'], ['two pounds', 'one pound']],
  ])('about a value in %s', async (_, phrase, fields, cells) => {
    const work = firstRow(tableOf(['Price'], ...cells.map((cell) => [cell])), fields, {
      task: `List the books, with ${phrase}.`,
    });
    expect(await questionOf(work)).toMatchObject({ key: 'form/price', isForCaller: true });
  });

  it('between two lists, unless the task or an input tells them apart', async () => {
    const books = (...titles: string[]) => listOf(...titles.map((title) => `<a href="/${title}">${title}</a>`));
    const body = `<h2>Upstairs</h2>${books('Emma', 'Kim')}<h2>Cellar</h2>${books('Ivanhoe', 'Walden')}<nav>${books('Home', 'Help')}</nav>`;
    const { options } = await questionOf(read(body, { task, fields: ['title'] }));
    expect(options.map(({ label }) => label)).toEqual([
      expect.stringContaining('Upstairs'),
      expect.stringContaining('Cellar'),
      'All of these lists together',
    ]);
    const chosen = await read(body, { task, fields: ['title'], asker: answering('Cellar') });
    expect(chosen.conditions).toMatchObject([{ tests: [{ is: 'equal', value: 'Cellar' }] }]);
    const byInput = await read(body, {
      task: 'List the books in a given room.',
      fields: ['title'],
      inputs: { room: 'Cellar' },
    });
    expect(byInput.rows).toEqual([{ title: 'Ivanhoe' }, { title: 'Walden' }]);
  });
});

describe("a task's qualifiers", () => {
  const body = `<h1>Rare books</h1><a href="/old">Archived</a>${tableOf(['Title', 'State', 'In stock'], ['Emma', 'lent', 'Yes'], ['Kim', 'free', 'No'], ['Walden', 'lent', 'No'], ['Heidi', 'lost', 'Yes'])}`;
  const titles = async (said: string, asker = answering()) =>
    (await read(body, { task: said, fields: ['title'], asker })).rows.map(({ title }) => title);

  it.each([
    ['List the rare books.', ['Emma', 'Kim', 'Walden', 'Heidi']],
    ['List the lent books.', ['Emma', 'Walden']],
    ['List the books that are not lent.', ['Kim', 'Heidi']],
    ['List the books that are in stock.', ['Emma', 'Heidi']],
    ['List the books that are not in stock.', ['Kim', 'Walden']],
  ])('applies "%s"', async (said, expected) => expect(await titles(said)).toEqual(expected));

  it.each([
    'List the overdue books.',
    'List the books that are damaged.',
    'List the books with more than 300 pages.',
    'List the 3 newest books.',
    'List the books from Portugal.',
    'List the books added this week.',
    'List the books (only hardbacks).',
    'List the lent books that are damaged.',
    'List the lent or lost books.',
    'List the books overdue.',
    'List the books (hardbacks only).',
    'List the books, with title, but only the hardbacks.',
    'List the books, archived ones included.',
  ])('asks its user about "%s"', async (said) => {
    expect(await questionOf(titles(said))).toMatchObject({ kind: 'qualifier', isForCaller: true });
  });

  it.each(['List the books from Portugal.', 'List the books in the damp cellar.'])(
    'does not take a mention beside the list for "%s"',
    async (said) => {
      const work = read(`${body}<aside><p>We ship to Portugal from our cellar.</p></aside>`, {
        task: said,
        fields: ['title'],
      });
      expect(await questionOf(work)).toMatchObject({ kind: 'qualifier' });
    },
  );

  it('leaves it to the solver to watch for a label that the task rules out and the page lacks', async () => {
    expect(await titles('List the books, with title. Leave out the hardbacks.')).toEqual([
      'Emma',
      'Kim',
      'Walden',
      'Heidi',
    ]);
  });

  const lengths = tableOf(
    ['Title', 'Pages', 'Price'],
    ['Emma', 474, '$8'],
    ['Kim', 300, '$21'],
    ['Heidi', 1200, '$20'],
  );
  it.each([
    ['List the books with more than 300 pages.', ['Emma', 'Heidi']],
    ['List the books that have at least 1,000 pages.', ['Heidi']],
    ['List the books that cost no more than $20.', ['Emma', 'Heidi']],
    ['List the books under $20.', ['Emma']],
  ])('compares for "%s"', async (said, expected) => {
    const { rows } = await read(lengths, { task: said, fields: ['title'] });
    expect(rows.map(({ title }) => title)).toEqual(expected);
  });

  it('offers a comparison in another unit with its rows, and does not apply it', async () => {
    const work = read(lengths, { task: 'List the books that cost over €20.', fields: ['title'] });
    const { input, options } = await questionOf(work);
    expect(input).toEqual({});
    expect(options[1]).toMatchObject({ label: expect.stringContaining('above 20'), rows: [{ title: 'Kim' }] });
  });

  it('keeps the rows that the answer names', async () => {
    expect(await titles('List the available books.', answering('is "free"'))).toEqual(['Kim']);
  });
});

describe('what only looks like a value', () => {
  it('is no row if it sums up the others, and no text if it is a dash', async () => {
    const body = tableOf(['Title', 'Shelf', 'Copies'], ['Emma', 'A1', 2], ['Kim', '–', 3], ['Total', '', 5]);
    expect((await read(body, { task, fields: ['title', 'shelf', 'copies'] })).rows).toEqual([
      { title: 'Emma', shelf: 'A1', copies: 2 },
      { title: 'Kim', shelf: null, copies: 3 },
    ]);
  });

  it('is asked about if it is the editor, and the author is wanted', async () => {
    const body = tableOf(['Title', 'Editor'], ['Emma', 'Ada Lane'], ['Kim', 'Bo Chen']);
    expect(await questionOf(read(body, { task, fields: ['title', 'author'] }))).toMatchObject({ kind: 'field' });
  });
});

import { describe, expect, test } from 'vitest';
import { compileField } from '#recipes';
import { each, line, pageOf, solve, table } from './testing/solving.js';

const PLANTS = ['Fern', 'Rose', 'Sage', 'Thyme', 'Aster', 'Moss'].map((name, at) => ({
  name: `Wild ${name}`,
  price: 11.5 + at * 7,
}));
const SAMPLE = PLANTS.slice(0, 2);
const OTHERS = PLANTS.map(({ name, price }) => ({ name: name.replace('Wild', 'Dwarf'), price: price + 2 }));
type Plant = (typeof PLANTS)[0];

const priced = ({ name, price }: Plant) => line(name, `$${price.toFixed(2)}`);
const stock = (rows: Plant[], more = '') => table(['Plant', 'Price'], each(rows, priced) + more);
const card = ({ name, price }: Plant, extra = '') =>
  `<li class="plant"><h3>${name}</h3><p class="cost">$${price}</p>${extra}</li>`;
const cards = (rows: Plant[], name = 'found') => `<ul class="${name}">${each(rows, (row) => card(row))}</ul>`;
const optionWith = (rows: object[]) => (question) =>
  question.options.find((option) => JSON.stringify(option.rows) === JSON.stringify(rows))?.id;

describe('two columns that agree in the sample', () => {
  const tickets = (owners: string[]) =>
    table(
      ['Ticket', 'Reported by', 'Handled by'],
      each(owners, (owner, at) => line(`Leak ${'ABCD'[at]}`, ['bob', 'eve', 'bob', 'ada'][at], owner)),
    );
  const sample = [
    { title: 'Leak A', person: 'bob' },
    { title: 'Leak B', person: 'eve' },
  ];
  const rowsOf = (people: string[]) => people.map((person, at) => ({ title: `Leak ${'ABCD'[at]}`, person }));

  test.each([[['bob', 'eve', 'bob', 'ada']], [['bob', 'eve', 'wen', 'ada']]])(
    'are a question where they differ, and %j holds',
    async (meant) => {
      const { rows, questions } = await solve(tickets(['bob', 'eve', 'wen', 'ada']), sample, {
        answer: optionWith(rowsOf(meant)),
      });
      expect([rows, questions.length, questions[0].input]).toEqual([rowsOf(meant), 1, { bed: '0' }]);
    },
  );

  test('are a guard where they never did', async () => {
    const { read } = await solve(tickets(['bob', 'eve', 'bob', 'ada']), sample);
    expect(() => read(tickets(['bob', 'eve', 'wen', 'ada']))).toThrow(
      expect.objectContaining({ code: 'ambiguous', message: expect.stringContaining('"wen"') }),
    );
  });

  test('are told apart by the names of the fields', async () => {
    const named = sample.map(({ person }) => ({ reporter: person, handled_by: person }));
    const { rows } = await solve(tickets(['bob', 'eve', 'wen', 'ada']), named);
    expect(rows[2]).toEqual({ reporter: 'bob', handled_by: 'wen' });
  });
});

describe('what is no row', () => {
  test('a header of plain cells, by which the columns are then found', async () => {
    const draw = (rows: Plant[]) => `<table>${line('Növény', 'Ár')}${each(rows, priced)}</table>`;
    const { rows, read } = await solve(draw(PLANTS), SAMPLE);
    expect(rows).toEqual(PLANTS);
    expect(read(`<table>${line('Ár', 'Növény')}${line('$4.00', 'Iris')}</table>`)).toEqual([
      { name: 'Iris', price: 4 },
    ]);
  });

  test('a first row that every input has and nonsense too, whatever it looks like', async () => {
    const [years, ...lists] = [{ name: 'Kasvi', price: 2024 }, PLANTS, OTHERS, OTHERS.slice(2)];
    const [first, ...others] = lists.map((rows) => cards([years, ...rows]));
    expect((await solve(first, SAMPLE, { others, nonsense: cards([years]) })).rows).toEqual(PLANTS);
  });

  test('one that nonsense does not show may be a record of every list, and is asked about', async () => {
    const shared = { name: 'Common Ivy', price: 7 };
    const [first, ...others] = [PLANTS, OTHERS, OTHERS.slice(2)].map((rows) => stock([shared, ...rows]));
    const solved = await solve(first, SAMPLE, { others, nonsense: stock([]), answer: optionWith([shared, ...PLANTS]) });
    expect([solved.rows, solved.questions.length]).toEqual([[shared, ...PLANTS], 1]);
  });

  test('but not a first row that the inputs find by its own values', async () => {
    const rows = [{ name: 'Beds 0 1 2', price: 3 }, ...PLANTS];
    const others = [OTHERS, OTHERS.slice(2)].map((more) => cards([rows[0], ...more]));
    expect((await solve(cards(rows), SAMPLE, { others })).rows).toEqual(rows);
  });

  test('and one that only most inputs have is asked about', async () => {
    const rows = [{ name: 'Newest Iris', price: 55 }, ...PLANTS];
    const others = [[rows[0], ...OTHERS], [rows[0], ...OTHERS.slice(2)], OTHERS].map((some) => cards(some));
    const solved = await solve(cards(rows), SAMPLE, { others, answer: optionWith(rows) });
    expect([solved.rows, solved.questions.length]).toEqual([rows, 1]);
  });

  describe('a last row that lacks a value', () => {
    const coded = ({ name, price }: Plant, at: number) => line(name, `K-${at}`, `$${price.toFixed(2)}`);
    const ending = (name: string, lists: Plant[][]) =>
      lists.map((rows) => table(['Plant', 'Code', 'Price'], each(rows, coded) + line(name, 'K-9', '')));
    const lists = [PLANTS, OTHERS, OTHERS.slice(0, 3)];

    test('where every input has it', async () => {
      const [first, ...others] = ending('Sis. alv', lists);
      expect((await solve(first, SAMPLE, { others })).rows).toEqual(PLANTS);
    });

    test('but not where the inputs find it by its own words', async () => {
      const [first, ...others] = ending('Beds 0 1 2', lists);
      expect((await solve(first, SAMPLE, { others })).rows).toEqual([...PLANTS, { name: 'Beds 0 1 2', price: null }]);
    });
  });

  test('rows under other headers, in the same table or in the next', async () => {
    const tools = (headers: string) => `<tr>${headers}</tr>${each(OTHERS, priced)}`;
    const further = tools('<th>Tool</th><th>Price</th>');
    for (const body of [stock(PLANTS, further), `<table class="stock">${further}</table>${stock(PLANTS)}`]) {
      expect((await solve(body, SAMPLE)).rows).toEqual(PLANTS);
    }
  });

  test('but a row whose cell is blank is not taken for one of those', async () => {
    const { read } = await solve(stock(PLANTS) + table(['Tool', 'Price'], each(OTHERS, priced)), SAMPLE);
    expect(read(stock([...OTHERS, { name: '', price: 4 }])).at(-1)).toEqual({ name: null, price: 4 });
  });

  test('nor is a table that shares one of the headers read as rows, if only a later page has it', async () => {
    const { read } = await solve(stock(PLANTS), SAMPLE);
    const pests = table(['Plant', 'Pest'], line('Wild Rose', 'Aphid'));
    expect(() => read(stock(OTHERS) + pests)).toThrow('"price" is missing in 1 of 7 rows');
  });

  test("but not the sample's own row, though it opens every list", async () => {
    const lists = [OTHERS.slice(0, 2), OTHERS.slice(2, 4), OTHERS.slice(4)].map((rows) => [PLANTS[0]!, ...rows]);
    const { rows, read } = await solve(stock(PLANTS), SAMPLE, { others: lists.map((list) => stock(list)) });
    expect([rows, read(stock(lists[0]!))]).toEqual([PLANTS, lists[0]]);
  });

  test('a row of sums, whatever it is called', async () => {
    expect((await solve(stock(PLANTS, '<tr class="z"><td>Kaikki</td><td>$174.00</td></tr>'), SAMPLE)).rows).toEqual(
      PLANTS,
    );
  });

  test('but not a plant that is called Total, nor the third of 1, 2 and 3', async () => {
    const rows = [1, 2, 3].map((price, at) => ({ name: ['Iris', 'Flax', 'Total'][at], price }));
    expect((await solve(stock(rows), rows.slice(0, 2))).rows).toEqual(rows);
  });

  test('a side list that stays while the list changes', async () => {
    const side = `<aside>${cards(
      [
        { name: 'Gift card', price: 5 },
        { name: 'Spade', price: 9 },
      ],
      'picks',
    )}</aside>`;
    const { rows, questions } = await solve(cards(PLANTS) + side, SAMPLE, { others: [cards(OTHERS) + side] });
    expect([rows, questions]).toEqual([PLANTS, []]);
  });

  test('rows for nonsense, by a text that no answer has', async () => {
    const none = `<p>Semmi sincs</p>${cards(OTHERS.slice(0, 3))}`;
    const { read } = await solve(cards(PLANTS), SAMPLE, { nonsense: none });
    expect([read(none), read(cards(OTHERS))]).toEqual([[], OTHERS]);
  });

  test('a row with a label that the task rules out', async () => {
    const list = `<ul>${each(PLANTS, (row, at) => card(row, at === 3 ? '<i>Advert</i>' : ''))}</ul>`;
    const { rows } = await solve(list, SAMPLE, { task: 'List the plants, without adverts.' });
    expect(rows).toEqual(PLANTS.toSpliced(3, 1));
  });

  test('a copy that the stylesheet hides', async () => {
    const draw = (mark: string) =>
      `<ul>${each(PLANTS, (row) => card(row) + card(row).replace('"plant"', `"plant narrow"${mark}`))}</ul>`;
    expect((await solve(draw(''), SAMPLE, { rendered: [draw(' data-tooldrop="unseen"')] })).rows).toEqual(PLANTS);
  });
});

describe('what nothing explains is a question', () => {
  test('lookalikes beside the list', async () => {
    const body = cards(PLANTS) + cards(OTHERS.slice(0, 2), 'annex');
    const all = [...PLANTS, ...OTHERS.slice(0, 2)];
    for (const meant of [PLANTS, all])
      expect((await solve(body, SAMPLE, { answer: optionWith(meant) })).rows).toEqual(meant);
  });

  test('rows that are there but never shown', async () => {
    const body = `<ul>${each(PLANTS, (row, at) => card(row).replace('<li', at > 3 ? '<li hidden' : '<li'))}</ul>`;
    const { rows, questions } = await solve(body, SAMPLE, { answer: optionWith(PLANTS) });
    expect([rows, questions.length]).toEqual([PLANTS, 1]);
  });

  test('a text without the part that the sample has', async () => {
    const body = `<ul>${each(['Sown 12 by hand', 'Sown 30 by hand', 'Sown 7 by hand', 'Not yet'], (text, at) => `<li><b>${PLANTS[at].name}</b><p>${text}, row ${at}</p></li>`)}</ul>`;
    const meant = [12, 30, 7, null].map((sown, at) => ({ name: PLANTS[at].name, seeds: sown }));
    const { rows, questions } = await solve(body, meant.slice(0, 2), { answer: optionWith(meant) });
    expect([rows, questions.length]).toEqual([meant, 1]);
  });

  test('a second value where the sample has one', async () => {
    const growers = [['Ada'], ['Ivo'], ['Wen', 'Olu']];
    const body = table(
      ['Plant', 'Raised'],
      each(growers, (names, at) =>
        line(
          PLANTS[at].name,
          `${names.map((name) => `<a class="who">${name}</a>`).join(', ')} <small>199${at}</small>`,
        ),
      ),
    );
    const meant = growers.map((names, at) => ({ name: PLANTS[at].name, growers: names.join(', ') }));
    const { rows, questions } = await solve(body, meant.slice(0, 2), { answer: optionWith(meant) });
    expect([rows, questions.length]).toEqual([meant, 1]);
  });
});

describe('a value', () => {
  test.each(['$8.6k', 'from $5', 'Free', '€12.00'])(
    'that reads %j where the sample had plain dollars is an error',
    async (shown) => {
      const { read } = await solve(stock(PLANTS), SAMPLE);
      expect(() => read(stock(PLANTS, line('Iris', shown)))).toThrow('as a number');
    },
  );

  test('that is struck out is not the price', async () => {
    const amount = (price: number) => `<b class="sum">$${price}</b>`;
    const draw = ({ name, price }: Plant, at: number) =>
      `<li><h3>${name}</h3><p>${at === 3 ? `<del>${amount(99)}</del> <ins>${amount(price)}</ins>` : amount(price)}</p></li>`;
    expect((await solve(`<ul>${each(PLANTS, draw)}</ul>`, SAMPLE)).rows).toEqual(PLANTS);
  });

  test('that is shortened is read from its tooltip', async () => {
    const rows = [120, 340, 8559, 15].map((sold, at) => ({ name: PLANTS[at].name, sold }));
    const body = table(
      ['Plant', 'Sold'],
      each(rows, ({ name, sold }) => line(name, sold > 999 ? `<span title="${sold}">8.6k</span>` : sold)),
    );
    expect((await solve(body, rows.slice(0, 2))).rows).toEqual(rows);
  });

  test('does not take in text that only the stylesheet hides', async () => {
    const draw = (mark: string) => stock(OTHERS).replace('Dwarf Sage', `Dwarf Sage <span class="q"${mark}>X-41</span>`);
    const { read } = await solve(stock(PLANTS), SAMPLE, {
      others: [draw('')],
      rendered: [draw(' data-tooldrop="unseen"')],
    });
    expect(read(draw(''))).toEqual(OTHERS);
  });

  test('that a text announces is empty where it is not announced', async () => {
    const notes = ['Shade: deep\nSoil: wet', 'Shade: none\nSoil: dry', 'Shade: some'];
    const body = `<ul>${each(notes, (note, at) => `<li><b>${PLANTS[at].name}</b><pre>${note}</pre></li>`)}</ul>`;
    const rows = ['wet', 'dry', null].map((soil, at) => ({ name: PLANTS[at].name, soil }));
    expect((await solve(body, rows.slice(0, 2))).rows).toEqual(rows);
  });

  test('may stand in a heading above several rows', async () => {
    const rows = PLANTS.map((plant, at) => ({ bed: `Bed ${'AABBBC'[at]}`, ...plant }));
    const section = (bed: string) =>
      `<section><h2>${bed}</h2>${cards(rows.filter((row) => row.bed === bed))}</section>`;
    expect((await solve(each(['Bed A', 'Bed B', 'Bed C'], section), [rows[0], rows[2]])).rows).toEqual(rows);
  });

  test.each([
    ['things of another kind beside its one link are no rows', 'soils', 1],
    ['links of one kind below it are its rows', 'growers', 9],
  ])('%s', async (_, folder, wanted) => {
    const names = (at: number) =>
      ['Ada', 'Ben', 'Cleo', 'Dov'].slice(0, 2 + (at % 3)).map((name) => `${name}${'xyzuvw'[at]}`);
    const link = (name: string, at: number) => `<a href="/${at === 0 ? 'growers' : folder}/${name}/">${name}</a> `;
    const entry = ({ name }, at) =>
      `<h2><a href="/plants/${at}/">${name}</a></h2><p>${names(at).map(link).join('')}</p>`;
    const rowsOf = ({ name }, at) =>
      names(at)
        .slice(0, wanted)
        .map((grower) => ({ name, grower }));
    const rows = PLANTS.map(rowsOf);
    expect((await solve(`<div>${PLANTS.map(entry).join('')}</div>`, [rows[0][0], rows[1][0]])).rows).toEqual(
      rows.flat(),
    );
  });
});

test('rows that have moved elsewhere on a page trip a guard, and an empty page does not', async () => {
  const { guards } = await solve(cards(PLANTS), SAMPLE);
  const trips = (body: string) =>
    guards.some(({ absent }) => compileField(absent!)({ page: pageOf(body) }) !== undefined);
  expect([cards(OTHERS, 'moved'), cards(OTHERS), '<p>None</p>'].map(trips)).toEqual([true, false, false]);
});

test('a guard stays when the build meets the page that trips it, and cannot read that', async () => {
  const changed = `<ol>${each(OTHERS, ({ name }) => `<li class="plant">${name}</li>`)}</ol>`;
  const { guards } = await solve(cards(PLANTS), SAMPLE, { others: [changed] });
  expect(guards.some(({ absent }) => compileField(absent!)({ page: pageOf(changed) }) !== undefined)).toBe(true);
});

test('a box with a title of its own between the rows does not title those after it', async () => {
  const films = each(
    ['Pruning roses in winter', 'Sowing sage under glass', 'Dividing old ferns'],
    (film) => `<a href="/">${film}</a> `,
  );
  const box = `<aside><h4>Films</h4>${films}</aside>`;
  const body = `<h2>Plants</h2>${cards(PLANTS.slice(0, 3))}${box}${cards(PLANTS.slice(3))}`;
  expect((await solve(body, SAMPLE)).rows).toEqual(PLANTS);
});

test("where another input's list stands elsewhere, its rows that lack a value are kept", async () => {
  const moved = `<section>${cards(OTHERS).replace(/<p class="cost">[^<]*/, '<p class="cost">')}</section>`;
  const { read } = await solve(cards(PLANTS), SAMPLE, { others: [moved] });
  expect(read(moved).map(({ name }) => name)).toEqual(OTHERS.map(({ name }) => name));
});

test('a row that has only the sign which sets a value off has no such value, and raises no question', async () => {
  const notes = ['Potted', 'Bare root', '', 'Potted late', '', 'Split'];
  const list = `<ul>${each(PLANTS, ({ name }, at) => `<li><b>${name}</b> <span>– ${notes[at]}</span></li>`)}</ul>`;
  const meant = PLANTS.map(({ name }, at) => ({ name, note: notes[at] || null }));
  const { rows, questions } = await solve(list, meant.slice(0, 2));
  expect([rows, questions]).toEqual([meant, []]);
});

test('where every row has a header cell, a last row with a badge is a row', async () => {
  const row = ({ name, price }: Plant, at: number) =>
    `<tr><th>${at + 1}</th><td><b>${name}</b></td><td>$${price}</td>${at === 5 ? '<td><i>New</i></td>' : ''}</tr>`;
  const { rows, questions } = await solve(table(['No', 'Plant', 'Price'], each(PLANTS, row)), SAMPLE);
  expect([rows, questions]).toEqual([PLANTS, []]);
});

test('a table of 20,000 rows is read whole', async () => {
  const rows = Array.from({ length: 20_000 }, (_, at) => ({
    name: `Plant ${at.toString(36)}x`,
    price: 3 + (at % 997),
  }));
  expect((await solve(stock(rows), rows.slice(0, 2))).rows).toEqual(rows);
});

test.each([
  ['<br>', (rows: Plant[]) => `<p>In stock:<br>${each(rows, ({ name, price }) => `${name} – $${price}<br>`)}</p>`],
  [
    'the ends of lines in <pre>',
    (rows: Plant[]) =>
      `<pre>Plant   Price<hr>${each(rows, ({ name, price }) => `<a href="x">${name}</a>   ${price}\n`)}</pre>`,
  ],
])('rows may be mere lines of text, split by %s', async (_, draw) => {
  const { rows, read } = await solve(draw(PLANTS), SAMPLE, { others: [draw(PLANTS.slice(2)), draw(PLANTS.slice(1))] });
  expect([rows, read(draw(OTHERS))]).toEqual([PLANTS, OTHERS]);
});

test('a number in the entry of a list keeps the unit that the sample had', async () => {
  const draw = (last: string) =>
    `<ul>${each(SAMPLE, ({ name }, at) => `<li><h3>${name}</h3><p class="lot"><b>North</b> <i>${40 + at}</i></p><p class="lot"><b>South</b> <i>${at ? last : 7}</i></p></li>`)}</ul>`;
  const lots = (north: number, south: number) => [
    { bed: 'North', count: north },
    { bed: 'South', count: south },
  ];
  const sample = SAMPLE.map(({ name }, at) => ({ name, lots: lots(40 + at, 7 + at) }));
  const { rows, read } = await solve(draw('8'), sample);
  expect(rows).toEqual(sample);
  expect(() => read(draw('8.6k'))).toThrow('8.6k');
});

test("links in another column of the table are not rows, though a row's one link holds all its values", async () => {
  const files = ({ name }: Plant) => `<a href="/a">${name} 1.pdf</a><br><a href="/b">${name} 2.pdf</a>`;
  const draw = (rows: Plant[]) =>
    table(
      ['Plant', 'Care'],
      each(rows, (row) => line(`<a href="/p">${row.name}: ${row.price}</a>`, files(row))),
    );
  expect((await solve(draw(PLANTS), SAMPLE)).rows).toEqual(PLANTS);
});

test('a header that is worded anew for each list does not name its column', async () => {
  const draw = (rows: Plant[]) => table([`Plant 1–${rows.length}`, 'Price'], each(rows, priced));
  const { read } = await solve(draw(PLANTS), SAMPLE, { others: [draw(OTHERS.slice(1)), draw(OTHERS.slice(2))] });
  expect(read(draw(OTHERS.slice(3)))).toEqual(OTHERS.slice(3));
});

test('an element that has the name of the rows on every page does not trip their guard on an empty one', async () => {
  const draw = (rows: Plant[]) => `<nav><li class="plant">Stock</li></nav>${cards(rows)}`;
  const { guards } = await solve(draw(PLANTS), SAMPLE, { others: [draw(OTHERS)] });
  expect(guards.map(({ absent }) => compileField(absent!)({ page: pageOf(draw([])) })).filter(Boolean)).toEqual([]);
});

test.each(['Fern', 'Fern from the far side of the valley'])(
  'a number is not cut out of its row to get round another unit, beside "%s"',
  async (name) => {
    const draw = (last: string) =>
      table(
        ['Plant', 'Weight'],
        each(['120 g', '140 g', '160 g', last], (weight, at) => line(`${name} ${'ABCD'[at]}`, weight)),
      );
    const sample = [120, 140].map((grams, at) => ({ name: `${name} ${'AB'[at]}`, grams }));
    const { read } = await solve(draw('180 g'), sample, { others: [draw('3 kg')] });
    expect(() => read(draw('3 kg'))).toThrow('3 kg');
  },
);

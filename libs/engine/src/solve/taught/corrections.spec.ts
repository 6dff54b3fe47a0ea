import { describe, expect, test } from 'vitest';
import { TwoReadings, type Correction, type Row } from '#recipes';
import { AnswerNeeded, type ClosedQuestion } from '../../questions/types.js';
import { correctionsAfter, stillShown } from '../../spec/corrections.js';
import { each, line, solve, table } from '../testing/solving.js';

const NAMES = [
  ['Lady Fern', 'Hosta', 'Foxglove', 'Wood Sorrel'],
  ['Water Lily', 'Marsh Marigold', 'Bulrush', 'Frogbit'],
  ['Edelweiss', 'Gentian', 'Saxifrage', 'Houseleek'],
];
const stock = (bed: number) => NAMES[bed]!.map((name, at) => ({ name, price: 11.25 + bed * 20 + at * 3 }));
const money = (price: number) => `$${price.toFixed(2)}`;
const plain = ({ name, price }: Row) => line(name, money(price as number));
const SAMPLE = stock(0).slice(0, 2);
const input = { bed: '1' };
/** One row of each bed but the example's. */
const isOdd = (bed: number, at: number) => at === [-1, 2, 0][bed];

type Draw = (bed: number) => string;
type Solved = Awaited<ReturnType<typeof solve>>;
type Answer = (question: ClosedQuestion) => string | undefined;

const built = (draw: Draw, sample: Row[] = SAMPLE, answer?: Answer) =>
  solve(draw(0), sample, { others: [draw(1), draw(2)], answer });

function corrected({ step }: Solved, draw: Draw, correction: Correction, sample: Row[] = SAMPLE, answer?: Answer) {
  const taught = { correction, former: [{ strategy: 'html_fetch' as const, steps: [step] }] };
  return solve(draw(0), sample, { others: [draw(1), draw(2)], taught, answer });
}

const giving =
  (rows: Row[]): Answer =>
  ({ options }) =>
    options.find((option) => JSON.stringify(option.rows) === JSON.stringify(rows))?.id;

function doubtOf(read: () => unknown) {
  try {
    read();
  } catch (error) {
    return TwoReadings.behind(error)?.readingsFor(input);
  }
}

const listed: Draw = (bed) => table(['Plant', 'Price'], each(stock(bed), plain));

describe('a wrong value', () => {
  const prices = (bed: number, at: number, price: number) => (isOdd(bed, at) ? [price, price - 4.5] : [price]);
  const priced =
    (isReduced: boolean): Draw =>
    (bed) => {
      const cell = (all: number[]) => all.map((price) => `<span class="price">${money(price)}</span>`).join(' ');
      const draw = ({ name, price }: (typeof SAMPLE)[0], at: number) =>
        line(name, cell(isReduced ? prices(bed, at, price) : [price]));
      return table(['Plant', 'Price'], each(stock(bed), draw));
    };
  const reduced = (bed: number) => stock(bed).map((row, at) => ({ ...row, price: prices(bed, at, row.price).at(-1)! }));
  const correction = { input, rows: [reduced(1)[2]!], notRows: [stock(1)[2]!] };

  test('changes its field for other inputs too, and nothing else', async () => {
    const old = await built(priced(false));
    const now = await corrected(old, priced(true), correction);
    expect(now.read(priced(true)(2))).toEqual(reduced(2));
    expect({ ...now.step, fields: { ...now.step.fields, price: 0 } }).toEqual({
      ...old.step,
      fields: { ...old.step.fields, price: 0 },
    });
    expect(now.questions).toEqual([]);
  });

  test('teaches a later compile that has no former version', async () => {
    const draw = priced(true);
    const healed = await solve(draw(0), SAMPLE, { others: [draw(1), draw(2)], taught: { corrections: [correction] } });
    expect(healed.read(draw(2))).toEqual(reduced(2));
  });

  test('no longer counts once the site shows other data', async () => {
    const healed = await solve(listed(0), SAMPLE, { others: [listed(1)], taught: { corrections: [correction] } });
    expect(healed.read(listed(1))).toEqual(stock(1));
  });

  test('may name only the field and what tells its row', async () => {
    const draw =
      (isChanged: boolean): Draw =>
      (bed) =>
        table(
          ['Plant', 'Price', 'Raised by', 'Sold by'],
          each(stock(bed), ({ name, price }, at) =>
            line(name, money(price), `grower${bed}${at}`, `${isChanged && bed > 0 ? 'seller' : 'grower'}${bed}${at}`),
          ),
        );
    const sample = SAMPLE.map((row, at) => ({ ...row, owner: `grower0${at}` }));
    const old = await built(draw(false), sample);
    const now = await corrected(old, draw(true), { input, rows: [{ name: 'Bulrush', owner: 'seller12' }] }, sample);
    expect(now.read(draw(true)(2))[0]).toEqual({ ...stock(2)[0], owner: 'seller20' });
  });

  test('that the page does not show is given up', async () => {
    const wrong = { input, rows: [{ name: 'Bulrush', price: 777.77 }], notRows: [stock(1)[2]!] };
    await expect(corrected(await built(listed), listed, wrong)).rejects.toThrow(/"price"/);
  });
});

describe('an ambiguous call', () => {
  const counts = (bed: number, at: number, isChanged: boolean) => {
    const A = 14 + bed * 20 + at * 5;
    return { A, B: isChanged && at >= 2 ? A + 3 : A };
  };
  const twins =
    (isChanged: boolean): Draw =>
    (bed) =>
      table(
        ['Plant', 'A', 'B'],
        each(stock(bed), ({ name }, at) => line(name, ...Object.values(counts(bed, at, isChanged)))),
      );
  const under = (column: 'A' | 'B', bed: number) =>
    stock(bed).map(({ name }, at) => ({ name, pots: counts(bed, at, true)[column] }));
  const sample = under('A', 0).slice(0, 2);

  test('has a correction for each reading, which chooses it', async () => {
    const old = await built(twins(false), sample);
    const readings = doubtOf(() => old.read(twins(true)(1)))!;
    expect(readings.map(({ field, value }) => [field, value])).toEqual([
      ['pots', 44],
      ['pots', 47],
    ]);
    for (const [at, column] of (['A', 'B'] as const).entries()) {
      const now = await corrected(old, twins(true), readings[at]!.correction, sample);
      expect(now.read(twins(true)(2))).toEqual(under(column, 2));
      expect(now.questions).toEqual([]);
    }
  });

  test('is asked about if the corrected row fits both readings', async () => {
    const old = await built(twins(false), sample);
    const correction = { input, rows: [under('B', 1)[0]!] };
    await expect(corrected(old, twins(true), correction, sample)).rejects.toThrow(AnswerNeeded);
    const now = await corrected(old, twins(true), correction, sample, giving(under('B', 1)));
    expect(now.read(twins(true)(2))).toEqual(under('B', 2));
  });

  test('keeps the answer that its build was given when something else is corrected', async () => {
    const old = await built(twins(true), sample, giving(under('B', 0)));
    const now = await corrected(old, twins(true), { input, notRows: [{ name: 'Frogbit' }] }, sample);
    expect(now.read(twins(true)(1))).toEqual(under('B', 1).slice(0, 3));
    expect(now.read(twins(true)(2))).toEqual(under('B', 2));
  });
});

describe('a missing row', () => {
  const annexed: Draw = (bed) => {
    const lines = stock(bed).map(plain);
    const annex = `<aside><h2>Outside</h2>${table(['Plant', 'Price'], lines.slice(2).join('')).replace('stock', 'annex')}</aside>`;
    return bed === 0
      ? `<section>${listed(0)}</section>`
      : `<section>${table(['Plant', 'Price'], lines.slice(0, 2).join(''))}</section>${annex}`;
  };

  test('brings in the list that it stands in', async () => {
    const old = await built((bed) => `<section>${listed(bed)}</section>`);
    expect(old.read(annexed(1))).toHaveLength(2);
    const now = await corrected(old, annexed, { input, rows: [stock(1)[3]!] });
    expect(now.read(annexed(2))).toEqual(stock(2));
    expect(now.questions).toEqual([]);
  });

  test('that is nowhere is given up', async () => {
    const wrong = { input, rows: [{ name: 'Triffid', price: 777.77 }] };
    await expect(corrected(await built(listed), listed, wrong)).rejects.toThrow(/has no row .*Triffid/);
  });
});

describe('a row that does not belong', () => {
  const others = (bed: number) => stock(bed).filter((_, at) => !isOdd(bed, at));
  const correction = { input, notRows: [stock(1)[2]!] };
  const marked = (odd: (row: Row) => string, usual = plain): Draw => {
    return (bed) =>
      table(
        ['Plant', 'Price', 'Note'],
        each(stock(bed), (row, at) => (isOdd(bed, at) ? odd : usual)(row)),
      );
  };
  const noted = (note: string) => (row: Row) => plain(row).replace('</tr>', `<td>${note}</td></tr>`);
  const classed = (row: Row) => noted('')(row).replace('<tr', '<tr class="gone"');

  test.each([
    ['a label', marked(noted('Sold out'), noted(''))],
    ['a class', marked(classed, noted(''))],
  ])('takes those with it that have %s like it', async (_, draw) => {
    const now = await corrected(await built(draw), draw, correction);
    expect(now.read(draw(2))).toEqual(others(2));
    expect(now.questions).toEqual([]);
  });

  test('is asked about if it has only a value that others have too', async () => {
    const draw = marked(noted('Annual'), noted('Perennial'));
    const now = await corrected(await built(draw), draw, correction, SAMPLE, giving(others(2)));
    expect(now.questions.map(({ options }) => options.map(({ rows }) => rows))).toEqual([[stock(2), others(2)]]);
    expect(now.read(draw(2))).toEqual(others(2));
  });

  test('takes no other row of the result along unasked', async () => {
    const striped: Draw = (bed) =>
      table(
        ['Plant', 'Price'],
        each(stock(bed), (row, at) => plain(row).replace('<tr', at > 1 ? '<tr class="shaded"' : '<tr')),
      );
    await expect(corrected(await built(striped), striped, correction)).rejects.toThrow(AnswerNeeded);
  });

  test('comes back with its like when a later correction asks for it', async () => {
    const draw = marked(classed, noted(''));
    const narrow = await corrected(await built(draw), draw, correction);
    expect((await corrected(narrow, draw, { input, rows: correction.notRows })).read(draw(2))).toEqual(stock(2));
  });

  test('stays out when a field is added, though the row that taught it has gone', async () => {
    const draw = marked(classed, noted(''));
    const names = SAMPLE.map(({ name }) => ({ name }));
    const { step } = await corrected(await built(draw, names), draw, correction, names);
    const taught = { corrections: [correction], former: [{ strategy: 'html_fetch' as const, steps: [step] }] };
    const wider = await solve(draw(0), SAMPLE, { others: [draw(0), draw(2)], taught });
    expect(wider.read(draw(2))).toEqual(others(2));
  });

  test('stays out after a redesign', async () => {
    const card = ({ name, price }: (typeof SAMPLE)[0], isOut: boolean) =>
      `<article class="card"><h3>${name}</h3><p class="cost">${money(price)}</p>${isOut ? '<em>Sold out</em>' : ''}</article>`;
    const cards: Draw = (bed) => `<div>${each(stock(bed), (row, at) => card(row, isOdd(bed, at)))}</div>`;
    const healed = await solve(cards(0), SAMPLE, {
      others: [cards(1), cards(2)],
      taught: { corrections: [correction] },
    });
    expect(healed.read(cards(2))).toEqual(others(2));
  });
});

describe('what a tool has been taught', () => {
  const [wrong, right, later] = [9, 5, 7].map((price) => ({ name: 'Bulrush', price })) as [Row, Row, Row];
  const first = { input, rows: [right], notRows: [wrong] };
  const after = (correction: Correction) => correctionsAfter({ corrections: [first] }, correction);

  test('yields to a later word on the same row', () => {
    const second = { input, rows: [later], notRows: [right] };
    expect(after(second)).toEqual([second]);
  });

  test('stays beside a correction of another row or input', () => {
    const [samePrice, elsewhere] = [
      { input, rows: [{ name: 'Frogbit', price: 5 }] },
      { input: { bed: '2' }, notRows: [right] },
    ];
    expect(after(samePrice)).toEqual([first, samePrice]);
    expect(after(elsewhere)).toEqual([first, elsewhere]);
  });

  test("lapses when the tool's own results have moved on", () => {
    expect(stillShown([first], [{ input, rows: [right] }])).toEqual([first]);
    expect(stillShown([first], [{ input, rows: [later] }])).toEqual([]);
  });
});

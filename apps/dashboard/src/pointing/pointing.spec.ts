import { describe, expect, it } from 'vitest';
import type { Box, Row } from '#client';
import { boxAfterKey } from './arrow-keys.js';
import { doubtIn, otherReading } from './doubt.js';
import { correctionOf, rowAt, type Scene, withValue } from './lines.js';
import { locateRows } from './locate.js';
import { NO_PICKS, type Picks, sampleOf, withPick } from './picks.js';
import { textLike, valueOfText } from './values.js';

function table(labels: string[], ...rows: string[][]): Box[] {
  return rows.flatMap((texts, row) =>
    texts.flatMap((text, column) =>
      text
        ? {
            text,
            x: column * 100,
            y: row * 30,
            width: 80,
            height: 20,
            label: labels[column],
            cell: { list: 0, row, column },
          }
        : [],
    ),
  );
}

const ORDERS = table(
  ['Order', 'Customer', 'Boxes', 'Pallets', 'Total'],
  ['#101', 'by Ada', '2', '2', '$1,204.50'],
  ['#102', 'by Bo', '3', '1', ''],
  ['#103', 'by Ada', '5', '2', '$8.00'],
  ['#104', 'by Cy', '1', '4', '$12.00'],
  ['#105', 'by Di', '7', '6', '$3.25'],
);
const at = (text: string) => ORDERS.findIndex((box) => box.text === text);
const order = (id: number, customer: string, pallets: number, total: number | null): Row => ({
  id,
  customer,
  pallets,
  total,
});
const ROWS = [order(101, 'Ada', 2, 1204.5), order(102, 'Bo', 1, null), order(103, 'Ada', 2, 8)];

describe('finding rows in a picture', () => {
  it('goes by values, and by the other rows where one shows a value twice', () => {
    const found = locateRows(ROWS, ORDERS);
    expect(found.map((each) => each?.place)).toEqual(['0:0', '0:1', '0:2']);
    expect([...found[0]!.boxes.values()].map((box) => ORDERS[box]!.label)).toEqual([
      'Order',
      'Customer',
      'Pallets',
      'Total',
    ]);
  });

  it('takes no row for one of another page that resembles it', () => {
    expect(locateRows([order(230, 'Ada', 2, 99)], ORDERS)).toEqual([undefined]);
    expect(locateRows([...ROWS, order(230, 'Cy', 9, 99)], ORDERS)[3]).toBeUndefined();
  });

  it("finds a record's values all over the page", () => {
    const facts = table([], ['Name', 'Fern'], ['Sown', '3 March 2026'], ['Price', '4,50 €']);
    const [found] = locateRows([{ name: 'Fern', sown: '2026-03-03', price: 4.5 }], facts);
    expect([...found!.boxes.values()]).toEqual([1, 3, 5]);
  });
});

describe('picking', () => {
  const picked = (boxes: Box[], ...clicks: number[]) =>
    clicks.reduce((picks: Picks, box) => withPick(picks, box, boxes), NO_PICKS);

  it('makes a typed sample of one row’s clicks, with further rows that are full', () => {
    expect(sampleOf(picked(ORDERS, at('#101'), at('$1,204.50')), ORDERS)).toEqual([
      { order: '#101', total: 1204.5 },
      { order: '#103', total: 8 },
      { order: '#104', total: 12 },
    ]);
  });

  it('puts a row in, or takes it out, at a click on its value', () => {
    expect(sampleOf(picked(ORDERS, at('#101'), at('$1,204.50'), at('#102'), at('#104')), ORDERS)).toEqual([
      { order: '#101', total: 1204.5 },
      { order: '#102', total: null },
      { order: '#103', total: 8 },
    ]);
  });

  it('takes values for one record if the first only seems to lie in a list', () => {
    const page = [...table([], ['Fern']), { ...ORDERS[0]!, text: 'Green', label: 'Colour', cell: undefined }];
    expect(sampleOf(picked(page, 0, 1), page)).toEqual({ field: 'Fern', colour: 'Green' });
  });

  it('takes a table whose rows name their values for one record', () => {
    const facts = table([], ['Name', 'Fern'], ['Price', '$4.50']).map((box, index, all) => ({
      ...box,
      label: all[index - 1]?.text,
    }));
    expect(sampleOf(picked(facts, 1, 3), facts)).toEqual({ name: 'Fern', price: 4.5 });
  });
});

describe('correcting', () => {
  const lines = ROWS.map((row) => ({ before: row, after: row }));
  const types = new Map(Object.entries({ id: 'number', customer: 'string', pallets: 'number', total: 'number' }));
  const scene: Scene = { lines, types, boxes: ORDERS, locations: locateRows(ROWS, ORDERS) };

  it('reads a missing row as the tool reads the others', () => {
    expect(rowAt(at('by Cy'), scene)).toEqual(order(104, 'Cy', 4, 12));
  });

  it('sends only what was changed, a wrong row as it came and as it should be', () => {
    const added = withValue(withValue({ after: {} }, 'id', 104), 'total', null);
    const edited = [withValue(lines[0]!, 'customer', 'Al'), lines[1]!, { before: ROWS[2] }, added, { after: {} }];
    expect(correctionOf({ q: 'a' }, edited)).toEqual({
      input: { q: 'a' },
      rows: [{ ...ROWS[0], customer: 'Al' }, { id: 104 }],
      notRows: [ROWS[0], ROWS[2]],
    });
  });

  it('reads a date of figures in the order that the tool does, and guesses no order', () => {
    const box = (text: string) => ({ ...ORDERS[0]!, text });
    const like = (value: string, text: string) => textLike(box('04/05/2026'), { value, box: box(text) });
    expect([like('2026-02-17', '2/17/2026'), like('2026-02-17', '17.02.2026')]).toEqual(['2026-04-05', '2026-05-04']);
    expect(like('2026-03-03', '03/03/2026')).toBe('04/05/2026');
  });

  it('gives a clicked value the form and the type of its field', () => {
    const box = (text: string, link?: string) => ({ ...ORDERS[0]!, text, link });
    expect(textLike(box('May 4, 2026'), { value: '2026-03-03', box: box('Mar 3, 2026') })).toBe('2026-05-04');
    expect(textLike(box('B', 'https://a.test/b/2'), { value: '/b/1', box: box('A', 'https://a.test/b/1') })).toBe(
      '/b/2',
    );
    expect([valueOfText('1.234', 'n', 'number'), valueOfText('007', 's'), valueOfText(' ', 's')]).toEqual([
      1.234,
      '007',
      null,
    ]);
    expect(() => valueOfText('soon', 'total', 'number')).toThrow('is not a number');
    expect(() => valueOfText('a, b', 'tags', 'array')).toThrow('as JSON');
  });
});

describe('a doubt', () => {
  it('marks each reading’s value in the first row on which they differ', () => {
    const other = [ROWS[0]!, order(102, 'Bo', 3, null), order(103, 'Ada', 5, 8)];
    const doubt = doubtIn([ROWS, other, undefined], ORDERS)!;
    expect([...doubt.marks].map(([box, { tag }]) => [tag, ORDERS[box]!.label, ORDERS[box]!.cell!.row])).toEqual([
      ['1', 'Pallets', 1],
      ['2', 'Boxes', 1],
    ]);
    expect(doubt.outcomes).toEqual([
      'In the marked row, pallets is “1”',
      'In the marked row, pallets is “3”',
      undefined,
    ]);
  });

  it('makes a third reading of another value, if that has the type of the field', () => {
    const rows = [1, 3].map((pallets) => order(102, 'Bo', pallets, null));
    const readings = rows.map((row) => ({
      field: 'pallets',
      value: row.pallets!,
      correction: { input: {}, rows: [row] },
    }));
    expect(otherReading(readings, '8')!.correction).toEqual({
      input: {},
      rows: [order(102, 'Bo', 8, null)],
      notRows: rows,
    });
    expect([otherReading(readings, '3'), otherReading(readings, 'by Bo')]).toEqual([undefined, undefined]);
  });

  it('marks a row that one reading leaves out, and nothing if the picture lacks it', () => {
    expect(doubtIn([ROWS.slice(0, 2), ROWS], ORDERS)!.outcomes).toEqual(['Leaves this row out', 'Has the marked row']);
    expect(doubtIn([ROWS, [...ROWS, order(230, 'Ed', 9, 99)]], ORDERS)).toBeUndefined();
  });
});

it('moves through a picture by arrows and letters, and leaves other keys alone', () => {
  const after = (key: string, text: string) => ORDERS[boxAfterKey(key, ORDERS, at(text)) ?? -1]?.text;
  expect([after('ArrowDown', 'by Bo'), after('ArrowUp', '#101'), after('ArrowRight', '#102')]).toEqual([
    'by Ada',
    '#101',
    'by Bo',
  ]);
  expect([after('$', '$8.00'), after('Tab', '#101'), after(' ', '#101')]).toEqual(['$12.00', undefined, undefined]);
});

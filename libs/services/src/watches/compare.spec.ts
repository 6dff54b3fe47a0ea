import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Row } from '#recipes';
import { compare, mayBeTorn, obstacleTo } from './compare.js';
import { narrow } from './conditions.js';
import { inferKey, keyWarnings } from './keys.js';
import { mergeSettings, type SettingsOrder } from './settings.js';
import type { Snapshot } from '../domain/watch.js';

const SEEDED = { seed: 7, numRuns: 300 };
const NOTHING = { created: [], updated: [], deleted: [] };

const list = (rows: Row[], more: Partial<Snapshot> = {}): Snapshot => ({
  rows,
  isRecord: false,
  fields: {},
  question: '',
  ...more,
});
const changesOf = (before: Row[], after: Row[], order: SettingsOrder = {}) =>
  compare(list(before), list(after), mergeSettings(order)).changes;
const ids = (...values: number[]): Row[] => values.map((id) => ({ id }));

describe('any two lists, with duplicate and missing keys', () => {
  const row = fc.record({ id: fc.option(fc.nat(5)), price: fc.nat(3) });
  const key = fc.constantFrom<string[]>([], ['id'], ['id', 'price']);
  const sorted = (rows: Row[]) => rows.map((each) => JSON.stringify(each)).sort();

  test('differ by exactly what is reported', () => {
    const property = fc.property(fc.array(row), fc.array(row), key, (before, after, key) => {
      const { created, updated, deleted } = changesOf(before, after, { key });
      const [went, came] = [updated.map((pair) => pair.before), updated.map((pair) => pair.after)];
      expect(sorted([...before, ...created, ...came])).toEqual(sorted([...after, ...deleted, ...went]));
      expect(sorted([...created, ...came]).filter((text) => sorted([...deleted, ...went]).includes(text))).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  test('do not differ by their order', () => {
    const pair = fc
      .array(row)
      .chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })));
    fc.assert(
      fc.property(
        pair,
        key,
        ([rows, shuffled], key) => void expect(changesOf(rows, shuffled, { key })).toEqual(NOTHING),
      ),
      SEEDED,
    );
  });
});

test('white space, kinds of emptiness and the order of members are no change; case and types are', () => {
  const before = [{ id: 1, name: 'Café  au\nlait', note: '', size: { w: 1, h: 2 } }];
  expect(changesOf(before, [{ size: { h: 2, w: 1 }, name: 'Cafe\u0301 au lait ', id: 1, extra: null }])).toEqual(
    NOTHING,
  );
  for (const [a, b] of [
    ['a', 'A'],
    [0, null],
    [false, null],
    [1, '1'],
    [
      [1, 2],
      [2, 1],
    ],
  ] as [never, never][]) {
    expect(changesOf([{ id: 1, value: a }], [{ id: 1, value: b }]).updated).toHaveLength(1);
  }
});

test('rows that share a key are paired only when that is certain, and rows without one never', () => {
  const [a, b, c, d] = [1, 2, 3, 4].map((price) => ({ id: 1, price })) as [Row, Row, Row, Row];
  expect(changesOf([a, b], [c, a], { key: 'id' })).toEqual({ ...NOTHING, updated: [{ before: b, after: c }] });
  expect(changesOf([a, b], [c, d], { key: 'id' })).toEqual({ created: [c, d], updated: [], deleted: [a, b] });
  expect(changesOf([a], [b], { key: 'constructor' })).toEqual({ created: [b], updated: [], deleted: [a] });
  expect(keyWarnings([a, b, { id: null }], ['id'])).toEqual([
    expect.stringMatching(/^2 rows share/),
    expect.stringMatching(/empty in 1 of 3/),
  ]);
});

test('a single record is updated, whatever has changed in it', () => {
  const [before, after] = [1, 2].map((id) => list([{ id }], { isRecord: true }));
  expect(compare(before!, after!, mergeSettings({})).changes).toEqual({
    ...NOTHING,
    updated: [{ before: { id: 1 }, after: { id: 2 } }],
  });
});

test.each([
  [['title', 'customerId', 'number'], ['number']],
  [['url', 'order_id'], ['order_id']],
  [['price', 'name'], ['name']],
  [['price', 'updatedAt'], []],
])('of %j the key is %j', (fields, key) => {
  const rows = [1, 2].map((value) => Object.fromEntries(fields.map((field) => [field, value])));
  expect(inferKey([rows, []], new Set())).toEqual(key);
});

test('a field that is ignored, or not unique in both lists, is not inferred as the key', () => {
  expect(inferKey([ids(1, 2)], new Set(['id']))).toEqual([]);
  expect(inferKey([ids(1, 2), ids(1, 1)], new Set())).toEqual([]);
});

test('a list that is cut short has no deletions, and rows that slide into view are not new', () => {
  const cut = (...values: number[]) => list(ids(...values), { cutAt: values.length });
  let baseline = cut(3, 2);
  const steps = [cut(4, 3), cut(3, 2), cut(2, 1), list(ids(1, 0))].map((next) => {
    const comparison = compare(baseline, next, mergeSettings({}));
    baseline = comparison.baseline;
    return comparison.changes;
  });
  expect(steps).toEqual([{ ...NOTHING, created: ids(4) }, NOTHING, NOTHING, { ...NOTHING, deleted: ids(2, 3, 4) }]);
});

test('a new row of a list that is cut short is not lost when the last one moves ahead of it', () => {
  const [before, after] = [list(ids(3, 2, 1), { cutAt: 3 }), list(ids(1, 4, 3), { cutAt: 3 })];
  expect(compare(before, after, mergeSettings({})).changes).toEqual({ ...NOTHING, created: ids(4) });
});

test('results of two sites are not compared', () => {
  const from = (site: string) =>
    obstacleTo(list([], { site }), list([], { site: 'https://a.test' }), mergeSettings({}));
  expect([from('https://b.test'), from('https://a.test')]).toEqual(["The tool's site has changed", undefined]);
});

test('a list may be torn when a row is missing or has come twice, and not for a new one', () => {
  const isTorn = (...values: number[]) => mayBeTorn(list(ids(...values)), changesOf(ids(1, 2, 3), ids(...values)));
  expect([isTorn(1, 3), isTorn(1, 2, 2, 3), isTorn(4, 1, 2, 3), isTorn(3, 2, 1)]).toEqual([true, true, false, false]);
});

test('versions are compared by the fields that they share, unless a needed one is not among them', () => {
  const before = list([{ id: 1, price: '5 €', old: 1 }], { fields: { id: 'number', price: 'string', old: 'number' } });
  const after = list([{ id: 1, price: 5, added: 1 }], { fields: { id: 'number', price: 'number', added: 'number' } });
  expect(compare(before, after, mergeSettings({})).changes).toEqual(NOTHING);
  expect(obstacleTo(before, after, mergeSettings({ key: 'id' }))).toBeUndefined();
  expect(obstacleTo(before, after, mergeSettings({ key: 'added' }))).toMatch(/output/);
  expect(obstacleTo(before, list([], { fields: { other: 'string' } }), mergeSettings({}))).toMatch(/output/);
});

test('the largest result is compared, also when all of its rows share one key', () => {
  const rows = (from: number) => Array.from({ length: 50_000 }, (_, at) => ({ id: 1, price: from + at }));
  expect(changesOf(rows(0), rows(1), { key: 'id' }).updated).toHaveLength(1);
});

describe('a condition', () => {
  const sent = (is: string, value: unknown, values: Row[string][]) => {
    const created = values.map((each) => ({ value: each }));
    const { changes, warnings } = narrow(
      { ...NOTHING, created },
      mergeSettings({ where: [{ field: 'value', is, value }] }),
    );
    return [changes.created.map((row) => row.value), warnings.length];
  };

  test('has strict bounds, for numbers and dates, and takes its value as text', () => {
    expect(sent('below', 10, [9.5, 10, 11, null, '3'])).toEqual([[9.5, '3'], 0]);
    expect(sent('above', '2030-01-02', ['2030-01-02T10:00:00Z', '2030-01-03'])).toEqual([['2030-01-03'], 0]);
    expect(sent('containing', '{{site}}', ['a {{site}}', 'b'])).toEqual([['a {{site}}'], 0]);
  });

  test('reports a value that it cannot compare', () => {
    expect(sent('at_most', 10, ['on request', 1])).toEqual([[1], 1]);
  });

  test('judges an updated row as it is now', () => {
    const [fell, rose] = [
      { before: { price: 20 }, after: { price: 5 } },
      { before: { price: 5 }, after: { price: 20 } },
    ];
    const settings = mergeSettings({ where: [{ field: 'price', is: 'below', value: 10 }] });
    expect(narrow({ ...NOTHING, updated: [fell, rose] }, settings).changes.updated).toEqual([fell]);
  });

  test('with crossing, sends a row only as it comes to meet it', () => {
    const order = { where: [{ field: 'price', is: 'below', value: 10 }], crossing: true };
    const [fell, stayed, priced] = [12, 9, 'on request'].map((price) => ({ before: { price }, after: { price: 8 } }));
    const all = { created: [{ price: 1 }], updated: [fell!, stayed!, priced!], deleted: [{ price: 2 }] };
    expect(narrow(all, mergeSettings(order))).toEqual({
      changes: { ...all, updated: [fell, priced], deleted: [] },
      warnings: [],
    });
    expect(mergeSettings({ where: [] }, mergeSettings(order)).crossing).toBeUndefined();
    expect(() => mergeSettings({ crossing: true })).toThrow(/needs a condition/);
  });
});

import { describe, expect, it } from 'vitest';
import { compileRows, type Condition, type Json, type MapStep, type SelectStep } from '../index.js';
import { failureOf, pageOf, scope } from '../testing/fixtures.js';

function collect(step: MapStep | SelectStep, ...pages: Json[]) {
  const collector = compileRows(step)(scope({ input: { x: 'RED' } }));
  const outcomes = pages.map((page) => collector.add(pageOf(page)));
  collector.finish(true);
  return { collector, outcomes, rows: collector.rows.map(({ fields }) => fields) };
}
const map = (more: Partial<MapStep> = {}): MapStep => ({
  op: 'map',
  path: '$.data[*]',
  fields: { id: '$.id' },
  ...more,
});
const ids = (...values: number[]) => ({ data: values.map((id) => ({ id })) });

describe('map', () => {
  it.each<[string, Json, Json[]]>([
    ['$.data[*]', { data: null }, []],
    ['$.data[*]', { data: [null, { id: 1 }, { ad: true }] }, [1]],
    ['$.data', { data: { id: 1 } }, [1]],
    ['$.data', { data: { other: 1 } }, []],
    ['$[*].items[*].node', [{ items: [{ node: { id: 1 } }] }, { items: [] }, { items: [{ node: { id: 2 } }] }], [1, 2]],
    ['$[1:]', [{ id: 0 }, { id: 1 }], [1]],
  ])('reads %s of %j', (path, page, values) => {
    expect(collect(map({ path }), page).rows).toEqual(values.map((id) => ({ id })));
  });

  it.each<[string, Json]>([
    ['$.data[*]', { items: [] }],
    ['$.data[*]', { data: 'none' }],
    ['$.data.items[*]', { data: null }],
    ['$.data[*]', { data: [{ renamed: 1 }] }],
    ['$.data[*].node', { data: [{ id: 1 }] }],
    ['$[*].items[*]', [{ items: [{ id: 1 }] }, { things: [] }]],
    ['$.data[*]', '<html>Sign in</html>'],
  ])('fails on %s of %j', (path, page) => {
    expect(failureOf(() => collect(map({ path }), page))).toMatch(/^recipe_failed/);
  });

  it("gives an object's members their key", () => {
    const step = map({ path: '$.*', fields: { name: { key: true }, rate: '$', note: '$.note' } });
    expect(collect(step, { EUR: 0.9 }).rows).toEqual([{ name: 'EUR', rate: 0.9, note: null }]);
  });
});

describe('pages', () => {
  it('keeps identical rows, but not a repeat of the page before', () => {
    const { rows, outcomes } = collect(map(), ids(1, 1), ids(1, 2), ids(1, 2), ids(), ids());
    expect(rows.map(({ id }) => id)).toEqual([1, 1, 1, 2]);
    expect(outcomes.map(({ isRepeat }) => isRepeat)).toEqual([false, false, true, false, false]);
  });

  it('drops a record seen before, and counts the others against the total', () => {
    const step = map({ distinct: 'id', total: '$.total' });
    expect(collect(step, { ...ids(1, 2), total: '3' }, ids(2, 3)).rows).toHaveLength(3);
    expect(failureOf(() => collect(step, { ...ids(1, 2), total: 4 }, ids(2, 3)))).toContain('total of 4 rows, but 3');
  });

  it.each([
    ['a badge', 1, 'Rules 7 pinned', true],
    ['a live number in its own place', 0, 'Rules 8', true],
    ['another number elsewhere', 1, 'Rules 8', false],
    ['other words', 0, 'Tulips 7', false],
  ])('whether an identity that comes again with %s is the same record', (_, place, title, isSame) => {
    const step = map({ fields: { title: '$.title' }, locals: { id: '$.id' }, distinct: 'id' });
    const later = [{ id: 2, title: 'Ferns' }].toSpliced(place, 0, { id: 1, title });
    expect(failureOf(() => collect(step, { data: [{ id: 1, title: 'Rules 7' }] }, { data: later }))).toContain(
      isSame ? 'no failure' : 'differ in the field "title"',
    );
  });

  it('takes the largest of the counts that had always agreed for the total', () => {
    const step = map({ total: { path: '$.here', rivals: [{ path: '$.all' }, { path: '$.new' }] } });
    expect(collect(step, { ...ids(1, 2), here: 2, all: 2, new: 1 }).rows).toHaveLength(2);
    expect(failureOf(() => collect(step, { ...ids(1, 2), here: 2, all: 5 }))).toContain('total of 5 rows, but 2');
  });

  it('does not hold a list that was cut short to its total', () => {
    const collector = compileRows(map({ total: '$.total' }))(scope());
    collector.add(pageOf({ ...ids(1), total: 9 }));
    expect(failureOf(() => collector.finish(false))).toBe('no failure');
  });

  it("believes the site's empty state over suggested rows", () => {
    const step: SelectStep = {
      op: 'select',
      rows: 'li',
      fields: { name: 'b' },
      empty: { css: 'p', named: '^No results' },
    };
    const { rows, collector } = collect(step, '<p>No results. Try:</p><li><b>Hat</b>');
    expect([rows, collector.sawEmptyState]).toEqual([[], true]);
    expect(collect(step, '<p>Results</p><li><b>Hat</b>').rows).toEqual([{ name: 'Hat' }]);
    expect(failureOf(() => collect(step, '<li><i>Hat</i>'))).toContain('none of the 1 matches of "li"');
  });

  it('requires a place, not a value', () => {
    const step = (required: 'every' | 'some') => map({ fields: { id: '$.id', note: { path: '$.note', required } } });
    const mixed: Json = { data: [{ id: 1, note: null }, { id: 2 }] };
    expect(collect(step('some'), mixed).rows).toHaveLength(2);
    expect(failureOf(() => collect(step('every'), mixed))).toContain('"note" is missing in 1 of 2 rows');
    expect(failureOf(() => collect(step('some'), ids(1)))).toContain('"note" is missing');
    expect(collect(step('some'), ids()).rows).toEqual([]);
  });
});

describe('where', () => {
  const data: Json = [
    { id: 1, color: ' red ', price: 5, day: '2024-03-05T10:00', tags: ['a', 'b'] },
    { id: 2, color: 'dark red', price: 20, day: '2024-03-06T10:00', tags: [] },
    { id: 3, color: null, price: null },
  ];
  const locals = { color: '$.color', price: '$.price', day: '$.day', tags: '$.tags' };

  it.each<[Condition, number[]]>([
    [{ field: 'color', is: 'equal', value: '{{input.x}}', ignoreCase: true }, [1]],
    [{ field: 'color', is: 'different', value: 'red' }, [2, 3]],
    [{ field: 'color', is: 'containing', value: 'red' }, [1, 2]],
    [{ field: 'price', is: 'equal', value: '5.00' }, [1]],
    [{ field: 'price', is: 'at_least', value: '10' }, [2]],
    [{ field: 'day', is: 'at_most', value: '2024-03-05' }, [1]],
    [{ field: 'tags', is: 'equal', value: 'b' }, [1]],
    [{ field: 'tags', is: 'filled' }, [1]],
  ])('keeps by %j', (condition, kept) => {
    const { rows } = collect(map({ locals, where: [condition], total: '$.total' }), { data, total: 3 });
    expect(rows).toEqual(kept.map((id) => ({ id })));
  });

  it('refuses a bound that is no number', () => {
    const step = map({ locals, where: [{ field: 'price', is: 'at_most', value: '{{input.x}}' }] });
    expect(failureOf(() => collect(step, { data }))).toMatch(/^invalid_input/);
  });

  it('minds a value that cannot be read only in a row that it keeps', () => {
    const fields: MapStep['fields'] = { id: '$.id', n: { path: '$.n', transforms: [{ op: 'number' }] } };
    const page = {
      data: [
        { id: 1, n: '1' },
        { id: 2, n: '1 to 2' },
      ],
    };
    expect(collect(map({ fields, where: [{ field: 'id', is: 'equal', value: '1' }] }), page).rows).toEqual([
      { id: 1, n: 1 },
    ]);
    expect(failureOf(() => collect(map({ fields }), page))).toContain('the field "n": cannot read "1 to 2"');
  });
});

describe('a table with one merged cell in place of its rows', () => {
  const table = (rows: string) => `<table><tr><th>Plant</th><th>Bed</th></tr>${rows}</table>`;
  const merged = '<tr><td colspan="9">Ingen planter</td></tr>';
  const read = (fields: SelectStep['fields'], rows: string) =>
    collect({ op: 'select', rows: 'tr', fields }, table(rows)).rows;

  it.each<SelectStep['fields']>([
    { name: { column: 'Plant' }, bed: { column: 'Bed' } },
    { name: { css: 'a', required: 'every' }, bed: 'td:last-child' },
  ])('has none for %j', (fields) => {
    expect(read(fields, merged)).toEqual([]);
  });

  it('is read by a step that reads such cells, and beside other rows', () => {
    expect(read({ note: 'td' }, merged)).toEqual([{ note: 'Ingen planter' }]);
    expect(read({ name: { column: 'Plant' } }, `<tr><td>Fern</td><td>Shade</td></tr>${merged}`)).toHaveLength(2);
  });
});

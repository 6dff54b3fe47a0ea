import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileUntil, type Json, parseJson, pathKey, readPath } from '../index.js';
import { failureOf, QUICK } from '../testing/fixtures.js';

describe('parseJson', () => {
  it('agrees with JSON.parse, behind any guard', () => {
    const guard = fc.constantFrom('', '\ufeff', ")]}'\n", ")]}',\r\n", 'while(1);', 'for (;;);');
    fc.assert(
      fc.property(guard, fc.jsonValue({ stringUnit: 'binary' }), (prefix, value) => {
        const text = JSON.stringify(value, (_, member) => (typeof member === 'number' ? member % 1e15 : member), 1);
        expect(parseJson(prefix + text)).toEqual(JSON.parse(text));
      }),
      QUICK,
    );
  });

  it('keeps every digit of an integer', () => {
    fc.assert(
      fc.property(fc.bigInt(-(2n ** 56n), 2n ** 56n), (id) => {
        const expected = Number.isSafeInteger(Number(id)) ? Number(id) : String(id);
        expect(parseJson(`["\\\\", ${id}, "\\" ${id}"]`)).toEqual(['\\', expected, `" ${id}`]);
      }),
      QUICK,
    );
  });

  it.each(['', '<html>', '{"a":1} x', '{"a":', '"open'])('refuses %j', (text) => {
    expect(failureOf(() => parseJson(text))).toMatch(/^recipe_failed: expected JSON/);
  });

  it('refuses absurd depth', () => {
    expect(failureOf(() => parseJson('['.repeat(1e6)))).toMatch(/^limit_exceeded/);
  });
});

describe('readPath', () => {
  const json: Json = { a: [{ id: 1 }, { id: 2, b: { id: 3 } }, { id: null }], m: { x: 0, '@type': 'T' } };

  it.each([
    ['$.a[*].id', [1, 2, null]],
    ['$.a[-2].id', [2]],
    ['$.a[1:].id', [2, null]],
    ['$.a[:0]', []],
    ['$.a[0,1].id', [1, 2]],
    ['$..id', [1, 2, 3, null]],
    ["$..['@type']", ['T']],
    ['$.m.*', [0, 'T']],
    ['$.a.length', [3]],
    ['$.m.constructor', []],
    ['$.m.x.y', []],
  ])('reads %s', (path, values) => expect(readPath(path, json)).toEqual(values));

  it.each(['a', '$.a[', '$.', '$..', '$.a[?(@.id)]', '$.a == 1', '$[(1)]'])('refuses %s', (path) => {
    expect(failureOf(() => readPath(path, json))).toMatch(/^invalid_recipe: .* is not a JSONPath/);
  });

  it('reaches any key', () => {
    const keys = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string(),
      fc.constantFrom('__proto__', '*', '..', '$', '0'),
    );
    fc.assert(
      fc.property(keys, (key) => {
        const value = { [`${key}x`]: 0, [key]: { [key]: 1 } };
        expect(readPath(`$${pathKey(key)}${pathKey(key)}`, value)).toEqual([1]);
        expect(readPath(`$..*${pathKey(key)}`, value)).toEqual([1]);
      }),
      QUICK,
    );
  });
});

describe('compileUntil', () => {
  const page = { meta: { hasNextPage: false, state: 'a && b' }, page: '10', pages: 9, items: [1, 2], none: [] };

  it.each([
    ['$.meta.hasNextPage == false', true],
    ['$.page >= $.pages', true],
    ['$.items.length<2', false],
    ["$.meta.state != 'a && b'", false],
    ['$.next == null', true],
    ['!$.none && $.items', true],
    ['$.next && $.items || $.page == 10', true],
  ])('finds %s to be %s', (expression, result) => expect(compileUntil(expression)(page)).toBe(result));

  it.each(['$.gone == false', '$.gone < 1', '$.meta.state > 1'])('fails on %s instead of guessing', (expression) => {
    expect(failureOf(() => compileUntil(expression)(page))).toMatch(/^recipe_failed/);
  });

  it.each(['', '$.a = 1', '$.a ==', '$.a[*] == 1', 'process.exit()', '$.a == 1 2'])('refuses %j', (expression) => {
    expect(failureOf(() => compileUntil(expression))).toMatch(/^invalid_recipe/);
  });

  it('compares numbers as arithmetic does, under any key', () => {
    const small = fc.integer({ min: -3, max: 3 });
    fc.assert(
      fc.property(fc.string(), small, small, (key, a, b) => {
        const results = ['==', '!=', '<', '<=', '>', '>='].map((op) =>
          compileUntil(`$${pathKey(key)}${op}${b}`)({ [key]: a }),
        );
        expect(results).toEqual([a === b, a !== b, a < b, a <= b, a > b, a >= b]);
      }),
      QUICK,
    );
  });
});

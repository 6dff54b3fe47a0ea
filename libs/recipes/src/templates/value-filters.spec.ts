import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileCondition, compileJson, compileText, compileUrl, filterOf, type JsonObject } from '../index.js';
import { failureOf, QUICK, scope, SITE } from '../testing/fixtures.js';

const address = (url: string, query: Record<string, string>, input: JsonObject, vars = {}) =>
  compileUrl(url, query)(scope({ input, vars })).href.replace(SITE, '');

describe('a value that is left out', () => {
  it('drops its parameter, or gives way to a default or to another value', () => {
    const query = { a: '{{vars.a | optional}}', b: '{{input.b | or:""}}', c: '{{input.c | or:vars.c}}' };
    expect(address('/x', query, {}, { c: 'kept' })).toBe('/x?b=&c=kept');
    expect(address('/x', query, { b: 0, c: false }, { a: '1', c: 'kept' })).toBe('/x?a=1&b=0&c=false');
    expect(failureOf(() => address('/x', { a: '{{vars.a}}' }, {}))).toMatch(/^recipe_failed/);
  });

  it('takes its words and segments with it', () => {
    const query = { q: 'is:open{{input.by | before:" by:" | or:""}}' };
    const url = '/x/{{input.by | gives:"by" | optional}}/{{input.by | optional}}';
    expect(address(url, query, {})).toBe('/x?q=is%3Aopen');
    expect(address(url, query, { by: 'a/b' })).toBe('/x/by/a%2Fb?q=is%3Aopen+by%3Aa%2Fb');
  });

  it('keeps the type of its default in JSON, and narrows no rows', () => {
    const render = compileJson({ a: '{{input.a | or:null}}', b: ['{{input.b}}'], c: '{{input.c | or:0}}' });
    expect(render(scope({}))).toEqual({ a: null, b: [], c: 0 });
    expect(compileCondition({ field: 'x', is: 'equal', value: '{{input.x}}' })(scope({}))('any')).toBe(true);
  });

  it('has any text as its default', () => {
    const tricky = fc.string({ unit: fc.constantFrom(...' {}|"\\:aé\n') });
    fc.assert(
      fc.property(tricky, (text) => compileText(`{{input.x${filterOf('or', text)}}}`)(scope({})) === text),
      QUICK,
    );
  });
});

it('writes a date, a boolean and a list as the site takes them', () => {
  const query = {
    d: '{{input.d | date:"dd.MM.yyyy"}}',
    on: '{{input.on | gives:"yes"}}',
    l: '{{input.l | upper | join:"."}}',
  };
  expect(address('/x', query, { d: '2031-03-04', on: true, l: ['a', 'b'] })).toBe('/x?d=04.03.2031&on=yes&l=A.B');
  expect(address('/x', query, { on: false })).toBe('/x');
  for (const d of ['04.03.2031', '2031-02-30'])
    expect(failureOf(() => address('/x', query, { d }))).toMatch(/^invalid_input/);
  expect(failureOf(() => compileText('{{input.d | date:dd}}'))).toMatch(/^invalid_recipe/);
});

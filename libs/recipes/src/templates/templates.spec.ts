import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  compileHeader,
  compileJson,
  compileParameters,
  compileSelector,
  compileText,
  compileUrl,
  compileWhen,
  decodeForm,
  encodeForm,
  escapeTemplate,
  type Json,
  selectAll,
} from '../index.js';
import { failureOf, pageOf, QUICK, scope, SITE } from '../testing/fixtures.js';

const tricky = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'{}/.\\%2e?#&=@:"\' |]a1-', '{{site}}') }),
);
const withInput = (x: Json) => scope({ input: { x } });

describe('text', () => {
  it('fills every root and applies filters in order', () => {
    const render = compileText('{{site}} {{ input.a b | upper | quoted }} {{vars.user.id}} {{session.s}} {{row.n}}');
    const values = scope({
      input: { 'a b': 'x"y' },
      vars: { user: { id: 7 } },
      session: { s: 't' },
      row: { n: false },
    });
    expect(render(values)).toBe(`${SITE} X\\"Y 7 t false`);
    expect(compileText('{{now.seconds}} {{now.iso}}')(values)).toMatch(/^\d{10} \d{4}-.+Z$/);
  });

  it('keeps any escaped literal and any value as they are', () => {
    fc.assert(
      fc.property(tricky, tricky, tricky, (left, x, right) => {
        const render = compileText(`${escapeTemplate(left)}{{input.x}}${escapeTemplate(right)}`);
        expect(render(withInput(x))).toBe(left + x + right);
      }),
      QUICK,
    );
  });

  it.each([
    ['{{input.constructor}}', 'invalid_input: {{input.constructor}} has no value'],
    ['{{input.x}}', 'invalid_input: {{input.x}} has no value'],
    ['{{vars.token}}', 'recipe_failed: {{vars.token}} has no value'],
    ['{{session.id}}', 'signed_out: {{session.id}} has no value'],
    ['{{env.HOME}}', 'invalid_recipe: {{env.HOME}} must start with'],
    ['{{input.x|eval}}', 'unknown filter "eval"'],
    ['{{input.x', 'not closed'],
  ])('refuses %s', (template, failure) => {
    expect(failureOf(() => compileText(template)(withInput(null)))).toContain(failure);
  });

  it('takes a missing value for an empty "when"', () => {
    expect([null, '', 0].map((x) => compileWhen('{{input.x}}{{vars.y}}')(withInput(x)))).toEqual([false, false, true]);
  });

  it('refuses a line break in a header without showing the value', () => {
    const render = compileHeader('Bearer {{input.x}}');
    expect(render(withInput('abc'))).toBe('Bearer abc');
    expect(failureOf(() => render(withInput('secret\r\nx: y')))).toMatch(/^invalid_input: (?!.*secret).*line break/s);
  });
});

describe('bodies', () => {
  it('keeps the type of a sole placeholder, and leaves out a member that has none', () => {
    const render = compileJson({ n: '{{input.x}}', s: '{{input.x|text}}', list: ['#{{input.x}}', 1], c: '{{loop.c}}' });
    expect(render(withInput(5))).toEqual({ n: 5, s: '5', list: ['#5', 1] });
    expect(failureOf(() => compileJson({ c: '{{vars.c}}' })(scope()))).toContain('has no value');
  });

  it('repeats parameters and leaves out only sole placeholders', () => {
    const render = compileParameters({ a: ['1', '{{input.x}}'], after: '{{loop.c}}', empty: '' });
    expect(encodeForm(render(withInput(['p', 'q'])))).toBe('a=1&a=p&a=q&empty=');
    expect(failureOf(() => compileParameters({ a: 'x{{loop.c}}' })(scope()))).toContain('has no value');
  });

  it('encodes as a browser does in other charsets', () => {
    expect(encodeForm([['q', 'é € 日']], 'iso-8859-1')).toBe('q=%E9+%80+%26%2326085%3B');
    expect(encodeForm([['q', '表']], 'shift_jis')).toBe('q=%95%5C');
    expect(decodeForm('q=%83A&r', 'shift_jis')).toEqual([
      ['q', 'ア'],
      ['r', ''],
    ]);
    expect(failureOf(() => encodeForm([['a', 'b']], 'klingon'))).toContain('unknown charset');
  });

  it('decodes what it encodes', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(tricky, tricky)), (pairs) => {
        expect(decodeForm(encodeForm(pairs))).toEqual(pairs);
      }),
      QUICK,
    );
  });
});

describe('addresses', () => {
  it('keeps any value inside its own part of the address', () => {
    const render = compileUrl('{{site}}/a/{{input.x}}/b?p={{input.x}}#/{{input.x}}', { q: '{{input.x}}' });
    fc.assert(
      fc.property(tricky, (x) => {
        fc.pre(!/^\.{0,2}$/.test(x));
        const url = render(withInput(x));
        expect(url.origin).toBe(SITE);
        expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'a', x, 'b']);
        expect([...url.searchParams]).toEqual([
          ['p', x],
          ['q', x],
        ]);
        expect(decodeURIComponent(url.hash)).toBe(`#/${x}`);
      }),
      QUICK,
    );
  });

  it.each([
    ['{{input.x}}', ''],
    ['{{input.x}}', '.'],
    ['{{input.x}}', '..'],
    ['.{{input.x}}', '.'],
    ['{{input.x|path}}', 'a/../b'],
    ['{{input.x|path}}', '/b'],
  ])('refuses the segment %s with %j', (segment, x) => {
    expect(failureOf(() => compileUrl(`{{site}}/${segment}`)(withInput(x)))).toMatch(/^invalid_input: \{\{input.x/);
  });

  it('keeps slashes and at signs under the path filter', () => {
    expect(compileUrl('/p/{{input.x|path}}')(withInput('@a/b c?')).href).toBe(`${SITE}/p/@a/b%20c%3F`);
  });

  it.each([
    '{{input.x}}',
    '{{site}}{{input.x}}',
    '{{site}}.other.example/',
    'https://{{input.x}}/',
    'https://a.example{{input.x}}',
    '//a.example/',
    'file:///a',
  ])('refuses %s, whose origin is not fixed', (url) =>
    expect(failureOf(() => compileUrl(url))).toMatch(/^invalid_recipe/),
  );

  it('takes one saved value as a whole address', () => {
    const render = compileUrl('{{row.url}}', { v: '2' });
    expect(render(scope({ row: { url: '/item?id=a%20b' } })).href).toBe(`${SITE}/item?id=a%20b&v=2`);
    expect(failureOf(() => render(scope({ row: { url: 'mailto:a@shop.example' } })))).toContain('not an http');
  });

  it('leaves out a cursor written in the address until there is one', () => {
    expect(compileUrl('{{site}}/a?n=1&after={{loop.c}}')(scope()).search).toBe('?n=1');
  });
});

describe('selectors', () => {
  it('matches exactly the value in CSS, inside quotes and outside', () => {
    fc.assert(
      fc.property(tricky, (x) => {
        fc.pre(x !== '' && !/[\0\r]/.test(x));
        const id = x.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
        const { html } = pageOf(`<i id="${id}x"></i><b id="${id}"></b>`);
        for (const template of ['[id="{{input.x}}"]', "[id='{{input.x}}']", '#{{input.x}}']) {
          expect(selectAll(compileSelector(template)(withInput(x)), html).map(({ name }) => name)).toEqual(['b']);
        }
      }),
      QUICK,
    );
  });

  it.each([
    ['xpath///a[.="Go {{input.x}}"]', `a"b'c`, `xpath///a[.=concat("Go a", '"', "b'c")]`],
    ['xpath///a[.={{input.x}}]', 'a"b', `xpath///a[.='a"b']`],
    ['li:nth-child({{input.x}})', '2', 'li:nth-child(2)'],
    ['text/{{input.x}}', `it's`, `text/it's`],
    ['aria/{{input.x}}[role="link"]', 'A [b]', 'aria/A [b][role="link"]'],
  ])('fills %s', (template, x, selector) => expect(compileSelector(template)(withInput(x))).toBe(selector));

  it('refuses a value that would set a role', () => {
    expect(failureOf(() => compileSelector('aria/{{input.x}}')(withInput('a[role="button"]')))).toMatch(
      /^invalid_input/,
    );
  });
});

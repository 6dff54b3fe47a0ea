import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { applyTransforms, escapePattern, type Json, type Transform } from '../index.js';
import { failureOf, pageOf, QUICK, SITE } from '../testing/fixtures.js';

const apply = (value: Json, ...transforms: Transform[]) => applyTransforms(value, transforms, pageOf(''));

describe('number', () => {
  it.each([
    ['$1,234.50', 1234.5],
    ['-$5', -5],
    ['$-5', -5],
    ['− 3.5 %', -3.5],
    ['($1,200)', -1200],
    ['(12 reviews)', 12],
    ['#42', 42],
    ['1\u00a0234 567', 1234567],
    ["CHF 1'234.5", 1234.5],
    ['1,23,456', 123456],
    ['1.5e-3', 0.0015],
    ['.5', 0.5],
    ['Rs.500', 500],
    ['SKU-12', 12],
    ['Price - $5', 5],
    ['50 m²', 50],
    ['3 MB', 3],
    ['12 km', 12],
    ['It costs 5.', 5],
    ['n/a', null],
    ['—', null],
    [1.25, 1.25],
  ])('reads %j', (text, value) => expect(apply(text, { op: 'number' })).toBe(value));

  it.each([
    '1.2k',
    '3M',
    '$2 B',
    '4 million',
    'NaN',
    '-Inf',
    '1-2',
    '3 of 10',
    '1.234,5',
    '12,34',
    '0,123',
    '1.2.3',
    '1½',
    '1e999',
    '9007199254740993',
    true,
  ])('refuses %j', (text) =>
    expect(failureOf(() => apply(text, { op: 'number' }))).toMatch(/^recipe_failed: cannot read/),
  );

  it('reads amounts as each locale writes them', () => {
    const locales = fc.constantFrom(
      ['en-US', '.'],
      ['en-IN', '.'],
      ['de-CH', '.'],
      ['de-DE', ','],
      ['fr-FR', ','],
      ['sv-SE', ','],
      ['nl-NL', ','],
    );
    const styles = fc.constantFrom<Intl.NumberFormatOptions>(
      {},
      { style: 'currency', currency: 'EUR' },
      { style: 'currency', currency: 'USD', currencyDisplay: 'code', currencySign: 'accounting' },
    );
    fc.assert(
      fc.property(locales, styles, fc.integer(), ([locale, decimal], style, cents) => {
        const text = new Intl.NumberFormat(locale, style).format(cents / 100);
        expect(apply(text, { op: 'number', decimal }), text).toBe(cents / 100);
      }),
      QUICK,
    );
  });

  it('divides without noise', () => {
    expect(apply(1.1, { op: 'number', divideBy: 100 })).toBe(0.011);
    expect(apply('0.3', { op: 'number', divideBy: 3 })).toBe(0.1);
  });
});

describe.each(['UTC', 'America/New_York', 'Asia/Kolkata'])('date in %s', (zone) => {
  afterEach(() => void vi.unstubAllEnvs());

  it.each([
    ['Mar 5, 2024', 'MMM d, yyyy', 'iso', '2024-03-05'],
    ['10.03.2024 02:30', 'dd.MM.yyyy HH:mm', 'iso', '2024-03-10T02:30:00'],
    ['2024-03-05T23:30:00-08:00', 'iso', 'd MMM yyyy HH:mm XXX', '5 Mar 2024 23:30 -08:00'],
    ['2024-03-05T23:30:00.250+05:30', 'iso', 'iso', '2024-03-05T23:30:00.250+05:30'],
    ['Tue, 05 Mar 2024 23:30:00 -0800', 'EEE, dd MMM yyyy HH:mm:ss xx', 'iso', '2024-03-05T23:30:00-08:00'],
    [1709681400, 'seconds', 'iso', '2024-03-05T23:30:00Z'],
    ['2024-03-05', 'iso', 'millis', 1709596800000],
  ])('turns %j from %s to %s', (value, from, to, result) => {
    vi.stubEnv('TZ', zone);
    expect(apply(value, { op: 'date', from, to })).toBe(result);
  });
});

it.each([
  ['2024-02-30', 'iso'],
  ['1/2/24', 'M/d/yyyy'],
  ['yesterday', 'iso'],
  [1709681400000, 'seconds'],
])('refuses the date %j as %s', (value, from) =>
  expect(failureOf(() => apply(value, { op: 'date', from, to: 'iso' }))).toMatch(/^recipe_failed/),
);

it.each<[Json, Transform, Json]>([
  [' a  b ', { op: 'trim' }, 'a  b'],
  ["o'NEIL-éa", { op: 'case', to: 'title' }, "O'neil-Éa"],
  ['../a?id=1+2', { op: 'url' }, `${SITE}/a?id=1+2`],
  ['../a?id=1+2', { op: 'url', param: 'id' }, '1 2'],
  ['a\nby Ann\nb', { op: 'pattern', pattern: '(?m)^by (.+?)$' }, 'Ann'],
  [`${'a'.repeat(50_000)}!`, { op: 'pattern', pattern: '^(a+)+$' }, null],
  [2, { op: 'lookup', table: { 2: 'two' } }, 'two'],
  [7, { op: 'text' }, '7'],
  ['<p>a &amp; b</p><p>c</p>', { op: 'text', html: true }, 'a & b c'],
  [null, { op: 'lookup', table: {} }, null],
])('applies transform %#', (value, transform, result) => expect(apply(value, transform)).toBe(result));

it('refuses a value that a lookup lacks, and a list', () => {
  expect(failureOf(() => apply('toString', { op: 'lookup', table: {} }))).toContain('lacks "toString"');
  expect(failureOf(() => apply([1], { op: 'trim' }))).toContain('cannot apply');
});

it('matches an escaped literal and nothing else', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (text) => {
      expect(apply(`«${text}»`, { op: 'pattern', pattern: `«(${escapePattern(text)})»` })).toBe(text);
    }),
    QUICK,
  );
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_BODY_DEPTH, MAX_BODY_VALUES, parseJsonBody } from './json-body.js';

const nested = (depth: number, inner = '') => Buffer.from('['.repeat(depth) + inner + ']'.repeat(depth));

it('reads any JSON the same in every encoding', () => {
  const readsAlike = fc.property(fc.json({ maxDepth: 10, stringUnit: 'binary' }), (text) => {
    const utf16 = () => Buffer.from(`\uFEFF${text}`, 'utf16le');
    for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}\r\n`), utf16(), utf16().swap16()]) {
      expect(parseJsonBody(bytes)).toEqual(JSON.parse(text));
    }
  });
  fc.assert(readsAlike, { seed: 1 });
});

it('limits depth, counting no bracket inside a string', () => {
  expect(() => parseJsonBody(nested(MAX_BODY_DEPTH, JSON.stringify('\\"[[[\\')))).not.toThrow();
  expect(() => parseJsonBody(nested(MAX_BODY_DEPTH + 1))).toThrow(/nested/);
});

it('refuses bytes that are not UTF-8 instead of changing them', () => {
  expect(() => parseJsonBody(Buffer.from('"é"', 'latin1'))).toThrow(/not valid UTF-8/);
});

it('takes an empty body as none', () => {
  expect(parseJsonBody(Buffer.from(' '))).toBeUndefined();
});

it('limits the number of values', () => {
  expect(() => parseJsonBody(Buffer.from(`[${'{},'.repeat(MAX_BODY_VALUES / 2)}0]`))).toThrow(/2000000 values/);
});

it('keeps the digits of an integer that a number would round, and refuses one that is no number at all', () => {
  const body = '{"id": 9007199254740993, "all": [-12345678901234567891, 9007199254740992, 1e20], "a1": "1e999"}';
  expect(parseJsonBody(Buffer.from(body))).toEqual({
    id: '9007199254740993',
    all: ['-12345678901234567891', 9007199254740992, 1e20],
    a1: '1e999',
  });
  expect(() => parseJsonBody(Buffer.from('[1e999]'))).toThrow(/too large/);
});

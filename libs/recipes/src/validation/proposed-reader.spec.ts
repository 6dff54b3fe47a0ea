import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseProposedReader } from './proposed-reader.js';

test('a reader has selectors or paths, and transforms', () => {
  const reader = { rows: 'tr', fields: { id: { css: 'a', transforms: [{ op: 'pattern', pattern: '#(\\d+)' }] } } };
  expect(parseProposedReader(reader)).toEqual(reader);
});

test.each([
  [{}, 'give "rows", "fields" or both'],
  [{ rows: 'tr[' }, 'rows'],
  [{ rows: 'tr', url: 'https://other.example/' }, 'url'],
  [{ rows: 'tr', isGuess: true }, 'isGuess'],
  [{ rows: '$.a[*]', run: true }, 'needs "rows" that is a CSS selector'],
  [{ rows: 'tr', embedded: { css: 'script' } }, 'needs "rows" that is a JSONPath'],
  [{ fields: { id: { cookie: 'session' } } }, 'only the page is read'],
  [{ fields: { tags: { css: 'li', all: true, fields: { id: { header: 'etag' } } } } }, 'only the page is read'],
  [{ fields: { id: { css: 'a', required: 'every' } } }, "the compiler's to set"],
  [{ fields: { id: { css: 'a', transforms: [{ op: 'pattern', pattern: '(' }] } } }, 'pattern'],
])('%j is refused by its cause', (reader, cause) => {
  const refusal = { code: 'invalid_input', message: expect.stringContaining(cause) };
  expect(() => parseProposedReader(reader)).toThrow(expect.objectContaining(refusal));
});

test('any value is a reader or invalid_input', () => {
  const field = fc.oneof(
    fc.string(),
    fc.dictionary(fc.constantFrom('css', 'path', 'nth', 'transforms'), fc.jsonValue()),
  );
  const nearly = fc.record({ rows: fc.string(), fields: fc.dictionary(fc.string(), field) }, { requiredKeys: [] });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), nearly), (value) => {
      try {
        parseProposedReader(value);
      } catch (error) {
        expect(error).toMatchObject({ code: 'invalid_input' });
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

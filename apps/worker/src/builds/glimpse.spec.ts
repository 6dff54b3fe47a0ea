import { expect, test } from 'vitest';
import { glimpseOf } from './glimpse.js';

const hide = (text: string) => text.replaceAll('hunter2', '[secret]');

test('a glimpse has the first ten rows, and fewer where they are large', () => {
  const rows = Array.from({ length: 50 }, (_, id) => ({ id, tags: ['a'] }));
  expect(glimpseOf(rows, hide)).toEqual(rows.slice(0, 10));
  const large = rows.map(({ id }) => ({ id, tags: Array(300).fill('a long tag') }));
  expect(glimpseOf(large, hide)).toEqual(large.slice(0, 2));
});

test('no part of a secret is left where a text is cut', () => {
  const [{ note }] = glimpseOf([{ note: `${'a'.repeat(296)}hunter2` }], hide);
  expect(note).toBe(`${'a'.repeat(296)}[sec…`);
});

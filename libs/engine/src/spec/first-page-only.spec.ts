import { expect, test } from 'vitest';
import { readFirstPageOnly } from './first-page-only.js';

test.each(['List them. First page only.', 'List them. only the first page'])('"%s" asks for one page', (task) => {
  expect(readFirstPageOnly(task)).toEqual({ text: 'List them.', isFirstPageOnly: true });
});

test.each(['List them, not only the first page.', 'List them. Not the first page only.'])('"%s" does not', (text) => {
  expect(readFirstPageOnly(text)).toEqual({ text });
});

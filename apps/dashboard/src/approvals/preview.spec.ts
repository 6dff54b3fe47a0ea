import { expect, it } from 'vitest';
import { previewText } from './preview.js';

it('shows a write as its request, with hidden characters spelt out', () => {
  const preview = {
    method: 'POST',
    url: 'https://a.example/',
    headers: { a: 'b' },
    body: 'pay \u202e001\u{e0041}',
    notes: ['n'],
  };
  expect(previewText(preview)).toEqual({
    request: 'POST https://a.example/\na: b\n\npay \\u202e001\\u{e0041}',
    notes: ['n'],
  });
});

it("shows a form's earlier steps first", () => {
  const preview = { method: 'POST', url: '/confirm', steps: [{ method: 'POST', url: '/edit' }] };
  expect(previewText(preview).request).toBe('POST /edit\n\nand then\n\nPOST /confirm');
});

it("shows a module's preview as JSON", () => {
  expect(JSON.parse(previewText({ tool: 'clear', input: {} }).request)).toEqual({ tool: 'clear', input: {} });
});

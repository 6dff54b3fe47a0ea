import { expect, it } from 'vitest';
import { addressOf, buildOrder, EMPTY_DRAFT, readGuide } from './draft.js';

const draft = { ...EMPTY_DRAFT, url: 'shop.example/orders', task: ' List orders. ' };

it.each([
  ['{"title": "Orders", "steps": []}', 'recording'],
  ['{"log": {"entries": []}}', 'har'],
  ["\n$ curl 'https://shop.example/api'", 'curl'],
])('knows %j for a %s', (text, kind) => {
  expect(readGuide(text, 'file').kind).toBe(kind);
});

it.each(['', '[]', 'null', '{"steps": 3}', 'curly'])('refuses %j as a file that shows the way', (text) => {
  expect(() => readGuide(text, 'notes.txt')).toThrow('notes.txt is not');
});

it('completes an address that has no scheme', () => {
  const typed = ['shop.example', 'localhost:3000/a', '127.0.0.1:4750', '1password.example', 'http://shop.example'];
  expect(typed.map((text) => new URL(addressOf(text)).protocol)).toEqual([
    'https:',
    'http:',
    'http:',
    'https:',
    'http:',
  ]);
});

it('sends only what was filled in, and no sample for a write', () => {
  const rest = { inputs: [{ name: '', value: '' }], sample: 'id,total\nA-1,2.5', fields: 'id' };
  const common = { url: 'https://shop.example/orders', task: 'List orders.' };
  expect(buildOrder({ ...draft, ...rest })).toEqual({ ...common, sample: [{ id: 'A-1', total: 2.5 }] });
  expect(buildOrder({ ...draft, ...rest, authority: 'destroy' })).toEqual({
    ...common,
    authority: 'write',
    isDestructive: true,
  });
});

it('refuses inputs that would be lost', () => {
  const input = { name: 'status', value: 'open' };
  expect(() => buildOrder({ ...draft, inputs: [{ ...input, name: ' ' }] })).toThrow('a name');
  expect(() => buildOrder({ ...draft, inputs: [input, input] })).toThrow('same name');
});

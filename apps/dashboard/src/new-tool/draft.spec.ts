import { expect, it } from 'vitest';
import { parseSample } from '#client';
import { addressOf } from '../format.js';
import { buildOrder, EMPTY_DRAFT } from './draft.js';
import { changesOf, draftOf, sampleText } from './earlier-draft.js';

const draft = { ...EMPTY_DRAFT, url: 'shop.example/orders', task: ' List orders. ' };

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

it.each([
  [[{ id: 'A-1', total: 2.5 }], 'id\ttotal\nA-1\t2.5'],
  [[{ id: '7', tags: ['a'] }], '[\n'],
  [{ name: 'Fern' }, '{\n'],
])('shows the sample %j so that it reads back as it was', (sample, start) => {
  expect(sampleText(sample).slice(0, start.length)).toBe(start);
  expect(parseSample(sampleText(sample))).toEqual(sample);
});

it('goes on with only what was changed, and keeps the types that the form cannot show', () => {
  const inputs = { id: 7, word: 'fern' };
  const request = { url: 'https://shop.example/', task: 'List.', inputs, login: 'L', file: 'har' as const };
  const kept = draftOf(request);
  expect(changesOf(request, kept, false)).toEqual({ without: [] });
  const changed = { ...kept, inputs: kept.inputs.with(1, { name: 'word', value: 'sage' }), login: '', name: 'new' };
  expect(changesOf(request, { ...changed, guide: undefined }, false)).toEqual({
    inputs: { id: 7, word: 'sage' },
    name: 'new',
    replace: false,
    without: ['login', 'har'],
  });
});

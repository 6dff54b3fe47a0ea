import { expect, it } from 'vitest';
import { diffRecipes, type Step } from './index.js';

const get = (url: string): Step => ({ op: 'http', url });
const map = (id: string): Step => ({ op: 'map', path: '$[*]', fields: { id, name: '$.name' } });
const diff = (before: Step[], after: Step[]) =>
  diffRecipes({ strategy: 'http_replay', steps: before }, { strategy: 'http_replay', steps: after });

it('sees no change in the order of keys', () => {
  expect(diff([get('/a')], [{ url: '/a', op: 'http' }])).toEqual([]);
});

it('tells an inserted step from the changed one after it', () => {
  expect(diff([get('/a'), map('$.id')], [get('/token'), get('/a'), map('$.key')])).toEqual([
    { kind: 'added', index: 0, after: get('/token') },
    { kind: 'changed', index: 2, before: map('$.id'), after: map('$.key'), properties: ['fields.id'] },
  ]);
});

it('replaces a step whose op is another', () => {
  expect(diff([get('/a'), map('$.id')], [get('/a'), get('/b')])).toEqual([
    { kind: 'removed', index: 1, before: map('$.id') },
    { kind: 'added', index: 1, after: get('/b') },
  ]);
});

it('sees no change between a selector and a chain of that one', () => {
  const click = (...target: (string | string[])[]): Step => ({ op: 'click', target });
  expect(diff([click('#go', ['x-app', 'a'])], [click(['#go'], ['x-app', 'a'])])).toEqual([]);
  expect(diff([click('#go', 'a')], [click(['#go'], ['b'])])).toMatchObject([{ properties: ['target[1][0]'] }]);
});

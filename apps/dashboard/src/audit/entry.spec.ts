import { expect, it } from 'vitest';
import type { JsonObject } from '#client';
import { changesOf } from './entry.js';

const changes = (type: string, data: JsonObject) =>
  changesOf({ id: '1', type, actor: 'operator', data, createdAt: '' }, (id) => `Login ${id}`);

it('tells no list of droplets, which is all of them, from an empty one', () => {
  const data = { before: { droplets: null, logins: [] }, after: { droplets: [], logins: ['a', 'b'] } };
  expect(changes('client.changed', data)).toEqual([
    { field: 'Droplets', before: 'all', after: 'none' },
    { field: 'Logins', before: 'none', after: 'Login a, Login b' },
  ]);
});

it('names a field whose values are not recorded, and no field twice', () => {
  const data = { changed: ['input', 'every'], before: { schedule: 'every 1h' }, after: { schedule: 'every 5m' } };
  expect(changes('watch.changed', data)).toEqual([
    { field: 'Schedule', before: 'every 1h', after: 'every 5m' },
    { field: 'Input' },
  ]);
});

it('reads an entry that has no "before"', () => {
  expect(changes('settings.changed', { mcp: true })).toEqual([{ field: 'MCP', after: 'on' }]);
});

import { expect, test } from 'vitest';
import type { Exchange } from '../../net/types.js';
import { membersOf } from '../record.js';
import { changedBy } from './changes.js';

const answer = (path: string, sentAt: number, json: unknown): Exchange => ({
  kind: 'data',
  method: 'GET',
  url: `https://garden.example${path}`,
  requestHeaders: {},
  sentAt,
  status: 200,
  responseHeaders: { 'content-type': 'application/json' },
  body: JSON.stringify(json),
});
const before = { id: 12, name: 'Hosta', hardy: false, notes: null, stock: 4 };
const after = { id: 12, name: 'Hosta', hardy: true, notes: '', stock: '4' };
const sent = { ...answer('/plants/12', 5, after), method: 'PUT' };

test.each([
  ['its address', [answer('/plants/12', 1, { data: before })], ['hardy']],
  ['a list', [answer('/plants', 1, [{ ...after, id: 11, name: 'Yew' }, before])], ['hardy']],
  ['a later answer too', [answer('/plants', 1, [before]), answer('/plants/12', 2, after)], []],
  ['nothing but a namesake', [answer('/me', 1, { id: 12, name: 'Ann' })], []],
])('what a request changes, where the file has the record at %s', (_, earlier, names) => {
  expect(changedBy(sent, membersOf(after), ['12'], [...earlier, sent])).toEqual(names);
});

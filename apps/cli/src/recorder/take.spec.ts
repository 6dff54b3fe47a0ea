import { expect, it } from 'vitest';
import { Take } from './take.js';
import type { Gesture } from './types.js';

const SITE = 'https://shop.example';

function started() {
  const take = new Take(new URL(`${SITE}/list`), { task: 'List' });
  const see = (gesture: Gesture, page = {}) =>
    take.see({ ...gesture, url: `${SITE}/list`, asksForSecret: false, ...page });
  const type = (label: string, value: string) => see({ kind: 'change', selectors: [[`#${label}`]], label, value });
  const pick = (text: string, label = '') => see({ kind: 'pick', pick: { text, label } });
  return { take, see, type, pick };
}

it('makes one input of a field, with its last value', () => {
  const { take, see, type } = started();
  see({ kind: 'click', selectors: [['#Query']], label: 'Query', isField: true });
  for (const value of ['f', 'fe', 'fern']) type('Query', value);
  see({ kind: 'key', key: 'Enter' });
  type('Query', 'basil');
  expect(take.view.steps.map(({ text }) => text)).toEqual([
    'Open /list',
    'Set "Query" to "fern"',
    'Press Enter',
    'Set "Query" to "basil"',
  ]);
  expect(take.finish().inputs).toEqual({ query: 'basil' });
});

it('keeps nothing of a sign-in, not even when its form is sent in the address', () => {
  const { take, see, type } = started();
  type('User', 'ines');
  see({ kind: 'secret', name: 'pw' });
  see({ kind: 'click', selectors: [['button']], label: 'Sign in', isField: false }, { asksForSecret: true });
  expect(() => take.finish()).toThrow('Finish signing in');
  see({ kind: 'click', selectors: [['a']], label: 'Orders', isField: false }, { url: `${SITE}/home?pw=hunter2` });
  expect(take.finish()).toMatchObject({
    url: `${SITE}/home`,
    recording: { steps: [{ type: 'navigate' }, { type: 'click' }] },
  });
  expect(take.savesSession).toBe(true);
});

it('records nothing on another site or in its frame, and says so', () => {
  const { take, see } = started();
  see({ kind: 'key', key: 'Enter' }, { url: 'https://other.example/' });
  expect(take.view.notice).toContain(`on ${SITE}`);
  see({ kind: 'key', key: 'Enter' }, { url: '' });
  expect(take.view.steps).toHaveLength(1);
});

it('fills later rows field by field, and types amounts but not ids', () => {
  const { take, pick } = started();
  pick('1001', 'Order no.');
  pick('Urn', 'Name');
  pick('$1,249.00', 'Unit price (€)');
  take.edit({ kind: 'next-row' }, SITE);
  pick('1002');
  take.edit({ kind: 'skip' }, SITE);
  pick('$4.50');
  pick('1003');
  expect(take.finish().sample).toEqual([
    { order_no: '1001', name: 'Urn', unit_price: 1249 },
    { order_no: '1002', name: null, unit_price: 4.5 },
    { order_no: '1003', name: null, unit_price: null },
  ]);
  take.edit({ kind: 'field', field: 1, name: 'name', isNumber: true }, SITE);
  expect(() => take.finish()).toThrow('"Urn" under "name" is not a number');
});

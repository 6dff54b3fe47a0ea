import { expect, it } from 'vitest';
import type { AskedQuestion } from '#engine/questions/interview';
import { answersThatHold, changedPlan, differencesOf, mustStartAfresh, orderOf, planOf } from './build-plan.js';

const order = { url: 'https://shop.test/orders', task: 'List orders.', inputs: { status: 'open' }, sample: { id: 1 } };
const curl = `curl 'https://shop.test/api?status=open' -H 'Cookie: sid=0123456789abcdef0123'`;

it('changes the fields that are given, leaves out those that are named, and keeps the rest', () => {
  const earlier = planOf({ ...order, login: 'a', name: 'orders' });
  const plan = changedPlan(earlier, { fields: ['id'], task: undefined, without: ['sample', 'login'] });
  expect(orderOf(plan)).toEqual({ ...order, sample: undefined, fields: ['id'], name: 'orders' });
  expect(differencesOf(earlier, plan).sort()).toEqual(['fields', 'login', 'sample']);
});

it('finds no difference in a request that is sent again as it was', () => {
  const { request, terms } = planOf({ ...order, curl });
  const stored = JSON.parse(JSON.stringify({ request: { ...request, isFromApp: false }, terms }));
  expect(differencesOf(stored, changedPlan(stored, { ...order, curl }))).toEqual([]);
});

it("keeps a file with its login and an app's authorship, until another is given or it is left out", () => {
  const { request, terms } = planOf({ ...order, curl });
  const earlier = { request: { ...request, isFromApp: true }, terms };
  expect(terms.found).toBeDefined();
  expect(changedPlan(earlier, { sample: { id: 2 } })).toMatchObject({
    request: { traffic: request.traffic, isFromApp: true },
    terms: { file: 'curl', found: terms.found },
  });
  expect(JSON.stringify(orderOf(earlier))).not.toMatch(/sid|api/);
  const recording = { steps: [{ type: 'navigate', url: order.url }] };
  for (const changes of [{ recording }, { without: ['curl'] }]) {
    const plan = changedPlan(earlier, changes);
    expect([plan.request.traffic, plan.terms.found]).toEqual([undefined, undefined]);
  }
  expect(() => changedPlan(earlier, { url: 'https://other.test/' })).toThrow('is of another site');
});

it('remembers the origins that an app named, however often its build goes on', () => {
  const { request, terms } = planOf(order);
  const once = changedPlan({ request: { ...request, isFromApp: true }, terms }, {});
  expect(once.request.isFromApp).toBeUndefined();
  expect(changedPlan(once, { sample: { id: 2 } }).terms.unvouched).toEqual(['https://shop.test']);
  expect(changedPlan(planOf(order), {}).terms.unvouched).toEqual([]);
});

it('checks the changed request as it does a new one', () => {
  expect(() => changedPlan(planOf(order), { sample: [] })).toThrow('sample: give one or two rows');
  expect(() => changedPlan(planOf(order), { sample: { id: 2 }, without: ['sample'] })).toThrow('Choose one');
});

it('takes consent to replace one tool for no other', () => {
  const earlier = planOf({ ...order, name: 'orders', replace: true });
  expect(changedPlan(earlier, { sample: { id: 2 } }).terms.replace).toBe(true);
  expect(changedPlan(earlier, { name: 'other' }).terms.replace).toBe(false);
  expect(changedPlan(earlier, { name: 'other', replace: true }).terms.replace).toBe(true);
});

it.each([
  [[], ['action', 'field', 'request']],
  [['sample'], ['field', 'request']],
  [['task'], ['request']],
  [['url'], []],
])('with other %j, keeps the answers about %j', (differences, kinds) => {
  const asked = [
    ...['action', 'field', 'request'].map((kind) => ({ kind, answer: 'a' })),
    { kind: 'list', answer: 'none' },
    { kind: 'qualifier' },
  ] as AskedQuestion[];
  expect(answersThatHold(asked, differences).map(({ kind }) => kind)).toEqual(kinds);
});

it('starts afresh only where the same work would fail the same way', () => {
  const failed = (code: 'build_failed' | 'timeout') => ({ error: { code, detail: '' } });
  expect(mustStartAfresh(failed('build_failed'), [])).toBe(true);
  expect(mustStartAfresh(failed('build_failed'), ['sample'])).toBe(false);
  expect(mustStartAfresh(failed('timeout'), [])).toBe(false);
});

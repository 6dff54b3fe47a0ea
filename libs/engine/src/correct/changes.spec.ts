import { expect, test } from 'vitest';
import { ToolError, type Row } from '#recipes';
import type { Outcome } from '../probe/calls.js';
import { changeOf } from './changes.js';

const ROWS = ['Lady Fern', 'Hosta', 'Foxglove', 'Wood Sorrel'].map((name, at) => ({ name, price: 10 + at }));
const outcome = (rows: Row[], more: Partial<Outcome> = {}) => ({ rows, hasMore: false, ...more }) as Outcome;
const change = (before: Outcome, after: Outcome) => changeOf({}, before, after, ['name', 'price']);

test('pairs a row with what it became, beside those that come and go', () => {
  const [cheaper, added] = [
    { ...ROWS[2]!, price: 3 },
    { name: 'Lungwort', price: 7 },
  ];
  expect(change(outcome(ROWS), outcome([ROWS[1]!, cheaper, ROWS[3]!, added])).rows).toEqual([
    { before: ROWS[0] },
    { before: ROWS[2], after: cheaper },
    { after: added },
  ]);
});

test('does not count a row that has only moved up into the part that was read', () => {
  const cut = (rows: Row[]) => outcome(rows, { hasMore: true });
  expect(change(cut(ROWS.slice(0, 3)), cut(ROWS.toSpliced(1, 1))).rows).toEqual([{ before: ROWS[1] }]);
});

test('shows the first rows, counts all, and names the error that is gone', () => {
  const many = Array.from({ length: 25 }, (_, price) => ({ name: `Plant ${price}`, price }));
  const { rows, ...rest } = change(outcome([], { error: new ToolError('ambiguous', 'two ways') }), outcome(many));
  expect([rows.length, rest]).toEqual([20, { input: {}, count: 25, errorBefore: 'two ways' }]);
});

import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { withinLimit } from './time-limit.js';

const frozenTask = () => vi.fn((signal: AbortSignal) => new Promise(() => signal));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it('answers at the limit and aborts a task that does not end', async () => {
  const task = frozenTask();
  const call = withinLimit(60_000, new AbortController().signal, task);
  const [signal] = task.mock.calls[0]!;
  vi.advanceTimersByTime(59_999);
  expect(signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  await expect(call).rejects.toMatchObject({ code: 'timeout', message: expect.stringContaining('60 seconds') });
  expect(signal.aborted).toBe(true);
});

it('does not start for a caller who is gone', async () => {
  const task = frozenTask();
  await expect(withinLimit(60_000, AbortSignal.abort(), task)).rejects.toMatchObject({ code: 'cancelled' });
  expect(task).not.toHaveBeenCalled();
});

it('leaves no timer behind', async () => {
  expect(await withinLimit(60_000, new AbortController().signal, async () => 'done')).toBe('done');
  expect(vi.getTimerCount()).toBe(0);
});

import { describe, expect, it } from 'vitest';
import { FallbackQueue } from './fallback-queue.js';

const never = () => new Promise(() => undefined);

function queueOf(callers: number) {
  const queue = new FallbackQueue();
  const turns: (boolean | 'waiting')[] = Array(callers).fill('waiting');
  for (const index of turns.keys()) void queue.take(never).then((hasTurn) => (turns[index] = hasTurn));
  return { queue, turns: () => Promise.resolve().then(() => [...turns]) };
}

describe('FallbackQueue', () => {
  it('gives two turns at a time, in order', async () => {
    const { queue, turns } = queueOf(4);
    expect(await turns()).toEqual([true, true, 'waiting', 'waiting']);
    queue.giveBack('answered');
    expect(await turns()).toEqual([true, true, true, 'waiting']);
  });

  it('serves apps in turn', async () => {
    const { queue, turns } = queueOf(5);
    const other = queue.take(never, 'other');
    for (let count = 0; count < 2; count++) queue.giveBack('answered');
    expect([await other, await turns()]).toEqual([true, [true, true, true, 'waiting', 'waiting']]);
  });

  it('sends everyone away when the browser fails, and has its turns back afterwards', async () => {
    const { queue, turns } = queueOf(4);
    expect(queue.isFailing).toBe(false);
    queue.giveBack('failed');
    expect([queue.isFailing, await turns()]).toEqual([true, [true, true, false, false]]);
    queue.giveBack('failed');
    expect(await Promise.all([queue.take(never), queue.take(never)])).toEqual([true, true]);
  });

  it('blames the input, not the site, when the browser has just answered another', async () => {
    const { queue, turns } = queueOf(5);
    queue.giveBack('answered');
    queue.giveBack('failed');
    expect([queue.isFailing, await turns()]).toEqual([false, [true, true, true, true, 'waiting']]);
  });

  it('passes over a caller who has given up', async () => {
    const { queue } = queueOf(2);
    expect(await queue.take(() => Promise.resolve())).toBe(false);
    const next = queue.take(never);
    queue.giveBack();
    expect(await next).toBe(true);
  });
});

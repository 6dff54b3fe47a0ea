import { setImmediate as tick } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { coalesce } from './coalesce.js';

it('gives the calls that arrive during a run one later run', async () => {
  const finishers: (() => void)[] = [];
  const refresh = coalesce(() => new Promise((resolve) => finishers.push(resolve)));
  const first = refresh();
  await tick();
  const onLater = vi.fn();
  const later = Promise.all([refresh(), refresh()]).then(onLater);

  finishers[0]!();
  await first;
  await tick();
  expect(onLater).not.toHaveBeenCalled();
  finishers[1]!();
  await later;
  expect(finishers).toHaveLength(2);
});

it('runs again after a failure', async () => {
  const refresh = coalesce(vi.fn().mockRejectedValueOnce(new Error('away')).mockResolvedValue(undefined));
  await expect(refresh()).rejects.toThrow('away');
  await expect(refresh()).resolves.toBeUndefined();
});

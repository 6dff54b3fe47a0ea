import { Logger } from '@nestjs/common';
import { expect, it } from 'vitest';
import { MAX_PENDING_RUNS, RunLog } from './run-log.js';
import type { NewRun, RunRepository } from './run.repository.js';

Logger.overrideLogger(false);

it('holds a bounded number of runs while Postgres is away, and then writes each once, in order', async () => {
  const written: number[] = [];
  let isAway = true;
  const addAll = async (runs: NewRun[]) => {
    if (isAway) throw new Error('away');
    written.push(...runs.map(({ version }) => version));
  };
  const log = new RunLog({ addAll } as RunRepository);
  for (let version = 0; version < MAX_PENDING_RUNS + 10; version++) log.record({ version } as NewRun);
  await expect(log.list({ limit: 1 })).rejects.toThrow('away');

  isAway = false;
  await log.onApplicationShutdown();
  expect(written).toEqual([...Array(MAX_PENDING_RUNS).keys()]);
});

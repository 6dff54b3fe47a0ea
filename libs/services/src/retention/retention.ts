import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { messageOf } from '#recipes';
import { Config } from '../config/config.js';
import { AdvisoryLock } from '../database/advisory-lock.js';
import { log } from '../logging/log.js';
import { metrics } from '../metrics/metrics.js';
import { type Rule, rulesOf } from './rules.js';

export const RETENTION_LOCK = 'retention';
const PRUNE_EVERY_MS = 10 * 60_000;
/** Leaves Postgres time for others while a backlog is worked off. */
const PAUSE_BETWEEN_BATCHES_MS = 50;

/** Deletes what the settings no longer keep: in short transactions, and in one process at a time. */
@Injectable()
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private timer?: NodeJS.Timeout;
  private isClosing = false;

  constructor(
    private readonly config: Config,
    private readonly database: DataSource,
  ) {}

  onApplicationBootstrap(): void {
    const attempt = (): void =>
      void this.prune().catch((error: unknown) => {
        if (!this.isClosing) log.warn(`Old records will be deleted later: ${messageOf(error)}`);
      });
    attempt();
    this.timer = setInterval(attempt, PRUNE_EVERY_MS).unref();
  }

  onModuleDestroy(): void {
    this.isClosing = true;
    clearInterval(this.timer);
  }

  /** False if another process is at it. */
  async prune(keep = this.config.operation.retention): Promise<boolean> {
    const lock = await AdvisoryLock.open(this.config.databaseUrl, RETENTION_LOCK);
    try {
      if (!(await lock.tryToTake())) return false;
      for (const rule of rulesOf(keep)) await this.apply(rule);
      return true;
    } finally {
      await lock.close();
    }
  }

  private async apply({ records, statement, batchSize }: Rule): Promise<void> {
    let total = 0;
    while (!this.isClosing) {
      const [, count] = await this.database.query<[unknown, number]>(statement);
      metrics.pruned.inc({ records }, count);
      total += count;
      if (count < batchSize) break;
      await sleep(PAUSE_BETWEEN_BATCHES_MS);
    }
    if (total > 0) log.info({ records, count: total }, 'Pruned');
  }
}

import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { messageOf } from '#recipes';
import { type Caller, mayOversee, maySee, overseenBy } from '../domain/policy.js';
import { coalesce } from '../database/coalesce.js';
import { ServiceError, withoutQuotes } from '../errors.js';
import type { Listing } from '../database/listing.js';
import { gauge, metrics } from '../metrics/metrics.js';
import { type NewRun, type Run, type RunQuery, RunRepository } from './run.repository.js';

const FLUSH_AFTER_MS = 1000;
const BATCH_SIZE = 500;
export const MAX_PENDING_RUNS = 20_000;

/** Records calls behind their backs, so that no call waits for Postgres. */
@Injectable()
export class RunLog implements OnApplicationShutdown {
  /** For whoever is about to read the record. */
  readonly flush = coalesce(() => this.writePending());

  private readonly logger = new Logger(RunLog.name);
  private readonly pending: NewRun[] = [];
  private dropped = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly runs: RunRepository) {
    gauge('runs_pending', () => this.pending.length);
  }

  /** While Postgres is away runs wait in memory; past a limit they are counted and dropped. */
  record(run: NewRun): void {
    if (this.pending.length < MAX_PENDING_RUNS) this.pending.push(run);
    else this.drop();
    this.flushSoon();
  }

  async list(caller: Caller, query: RunQuery): Promise<Listing<Run>> {
    await this.flush();
    const { items, next } = await this.runs.list({ ...query, ...overseenBy(caller) });
    return { items: items.map((run) => runShownTo(caller, run)), next };
  }

  async get(caller: Caller, id: string): Promise<Run> {
    const run = await this.runs.find(id);
    if (!run || !mayOversee(caller, run)) throw new ServiceError('not_found', `There is no run with the id "${id}".`);
    return runShownTo(caller, run);
  }

  async onApplicationShutdown(): Promise<void> {
    clearTimeout(this.timer);
    await this.flush().catch((error: unknown) => {
      this.logger.warn(`${this.pending.length} runs were not recorded: ${messageOf(error)}`);
    });
  }

  private drop(): void {
    this.dropped++;
    metrics.droppedRuns.inc();
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.flush().catch(() => this.flushSoon());
    }, FLUSH_AFTER_MS).unref();
  }

  /** Only what was pending at its start, so that a listing does not wait for a steady stream of calls to end. */
  private async writePending(): Promise<void> {
    for (let left = this.pending.length; left > 0; left -= BATCH_SIZE) {
      const batch = this.pending.slice(0, Math.min(left, BATCH_SIZE));
      await this.runs.addAll(batch);
      this.pending.splice(0, batch.length);
    }
    if (this.dropped > 0) this.logger.warn(`${this.dropped} runs were not recorded: Postgres did not keep up.`);
    this.dropped = 0;
  }
}

function runShownTo(caller: Caller, run: Run): Run {
  return run.error && !maySee(caller, run) ? { ...run, error: withoutQuotes(run.error) } : run;
}

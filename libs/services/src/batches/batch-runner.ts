import { setMaxListeners } from 'node:events';
import { Injectable, Logger } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { paceOf } from '#engine/net/pacing/site-queues';
import { Gate } from '../access/gate.js';
import type { Caller } from '../domain/policy.js';
import { CallsService, type Permit } from '../calls/calls.service.js';
import type { DropletTool } from '../domain/droplet.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { ChangeFeed } from '../database/change-feed.js';
import { failureOf, retryAfterOf, ServiceError, traceOf } from '../errors.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { type BatchSettings, type Entry, MAX_BATCH_CONCURRENCY, type Outcome, type Pause } from '../domain/batch.js';
import { BatchRepository, noLongerKept } from './batch.repository.js';
import { assertBatchable } from './batchable.js';
import { ResultWriter } from './result-writer.js';

/** No input begins after this, so that batches take turns at a worker's slots. */
const SHIFT_MS = 30_000;
const USUAL_CONCURRENCY = 16;
/** A chain over a list makes many calls at once itself, and all of them within one time limit. */
const CONCURRENCY_OF_CHAINS = 2;
/** A call's wait for its site counts against its time limit, so no more calls begin than its rate serves in this time. */
const SECONDS_OF_REQUESTS = 2;

/** One stretch of work on a batch. */
interface Shift {
  job: Job;
  settings: BatchSettings;
  /** Aborted without a cause of ours when the job has ended, or the worker stops. */
  signal: AbortSignal;
  /** The input that has been put off too often, and now gets its error. */
  givesUpOn?: number;
  pause?: Pause;
}

/** Calls a batch's tool, as its owner, for the inputs that have no result. It may be repeated at any point. */
@Injectable()
export class BatchRunner {
  private readonly logger = new Logger(BatchRunner.name);
  /** All batches of a site share its places. */
  private readonly places = new Map<string, LimitFunction>();
  private readonly onChange = new Map<(cause?: unknown) => void, string>();

  constructor(
    private readonly feed: ChangeFeed,
    private readonly gate: Gate,
    private readonly calls: CallsService,
    private readonly sites: SiteRepository,
    private readonly jobs: JobRepository,
    private readonly batches: BatchRepository,
  ) {
    feed.subscribe('jobs', (jobId) => this.stopIfEnded(jobId));
  }

  /** Works for a while, and says when to go on; null once the job has ended. Throws only when toolDrop itself fails. */
  async work(jobId: string, stopping: AbortSignal, givesUpOn?: number): Promise<Pause | null> {
    const ending = new AbortController();
    let cause: unknown;
    const stop = (reason?: unknown): void => {
      cause ??= reason;
      ending.abort();
    };
    const onStopping = (): void => stop();
    stopping.addEventListener('abort', onStopping);
    setMaxListeners(0, ending.signal);
    this.onChange.set(stop, jobId);
    try {
      const job = await this.jobs.find(jobId);
      if (!job || job.endedAt) return null;
      if (job.stage === 'queued') await this.jobs.enterStage(jobId, 'run');
      const settings = await this.batches.settingsOf(jobId);
      if (!settings) throw noLongerKept();
      const shift: Shift = { job, settings, signal: ending.signal, givesUpOn };
      if (!stopping.aborted) await this.runInputs(shift, stop);
      if (cause) throw cause as Error;
      return (await this.batches.finish(jobId)) ? null : (shift.pause ?? { waitMs: 0 });
    } catch (error) {
      if (!(error instanceof ServiceError) || error.code === 'service_unavailable') throw error;
      // Its owner's rights or its tool are gone. What it has so far stays, and a retry goes on from there.
      await this.jobs.fail(jobId, failureOf(error));
      return null;
    } finally {
      stopping.removeEventListener('abort', onStopping);
      this.onChange.delete(stop);
    }
  }

  private async runInputs(shift: Shift, stop: (cause?: unknown) => void): Promise<void> {
    const { job, settings, signal } = shift;
    const { tool } = (await this.admit(shift)).permit;
    const { inTurn, concurrency } = await this.placesFor(tool, settings);
    const { total } = job.progress!;
    const done = await this.batches.marks(job.id, 0, total);
    const entries = this.batches.entries(
      job.id,
      Array.from({ length: total }, (_, index) => index).filter((index) => !done.has(index)),
    );
    done.clear();

    const writer = new ResultWriter(this.batches, job.id, stop);
    const endsAt = performance.now() + SHIFT_MS;
    const isOver = (): boolean => signal.aborted || shift.pause !== undefined || performance.now() > endsAt;
    const lane = async (): Promise<void> => {
      for await (const entry of entries) {
        const outcome = await inTurn(() => (isOver() ? undefined : this.call(shift, entry)));
        if (outcome) await writer.add(entry.index, outcome);
        if (isOver()) return;
      }
    };
    await Promise.all(Array.from({ length: concurrency }, () => lane().catch(stop)));
    await writer.close();
  }

  /** Undefined if the input is to be run later. */
  private async call(shift: Shift, { index, input }: Entry): Promise<Outcome | undefined> {
    const { job, settings, signal } = shift;
    const { limit, fields, login } = settings;
    const { owner, permit } = await this.admit(shift);
    if (permit.owner.isPrivate && !job.isPrivate) {
      await this.batches.markPrivate(job.id);
      job.isPrivate = true;
    }
    try {
      this.gate.charge(owner);
      const request = { tool: job.tool!, input, limit, fields, login, signal, requestId: job.id };
      const { result, meta } = await this.calls.read(owner, { ...request, via: 'batch' });
      return meta.hasMore ? { result, hasMore: true } : { result };
    } catch (thrown) {
      if (signal.aborted) return undefined;
      const error = failureOf(thrown);
      if (error.code === 'internal_error') this.logger.error(`Batch ${job.id} failed an input: ${traceOf(thrown)}`);
      const seconds = error.code === 'overloaded' ? retryAfterOf(error) : error.retryAfter;
      if (seconds === undefined) return { error };

      // The site, a queue or the app's rate asks for a pause, which says nothing of this input.
      const { waitMs = 0, index: first = Infinity } = shift.pause ?? {};
      const blames = error.code === 'rate_limited' ? shift.pause?.index : Math.min(first, index);
      shift.pause = { waitMs: Math.max(waitMs, seconds * 1000), index: blames };
      return index === shift.givesUpOn && error.code !== 'rate_limited' ? { error } : undefined;
    }
  }

  private async admit({ job, settings }: Shift): Promise<{ owner: Caller; permit: Permit }> {
    await this.feed.catchUpOnRights();
    const owner = this.gate.readmit(job);
    const permit = this.calls.permit(owner, { tool: job.tool!, login: settings.login });
    assertBatchable(permit.tool, settings.columns.fields);
    return { owner, permit };
  }

  private async placesFor(
    tool: DropletTool,
    settings: BatchSettings,
  ): Promise<{ inTurn: LimitFunction; concurrency: number }> {
    const limits = await this.sites.limitsByOrigin();
    const sites = [...new Set((tool.parts ?? [tool]).map(({ definition }) => definition!.site))];
    const bearable = sites.map((site) => {
      const { concurrency, requestsPerSecond } = paceOf(site, limits.get(site));
      return Math.min(concurrency, Math.ceil((requestsPerSecond ?? Infinity) * SECONDS_OF_REQUESTS));
    });
    const key = sites.sort().join();
    const inTurn = this.places.get(key) ?? pLimit(1);
    this.places.set(key, inTurn);
    inTurn.concurrency = Math.min(...bearable, MAX_BATCH_CONCURRENCY);
    const usual = tool.chain?.outputSchema.type === 'array' ? CONCURRENCY_OF_CHAINS : USUAL_CONCURRENCY;
    return { inTurn, concurrency: Math.min(settings.concurrency ?? usual, inTurn.concurrency) };
  }

  private async stopIfEnded(jobId?: string): Promise<void> {
    for (const [stop, id] of this.onChange) {
      if ((jobId ?? id) === id && (await this.jobs.find(id))?.status !== 'running') stop();
    }
  }
}

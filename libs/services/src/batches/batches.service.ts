import { Injectable } from '@nestjs/common';
import { isObject, type JsonObject, propertiesIn } from '#recipes';
import { Gate } from '../access/gate.js';
import { type Caller, demandReach, demandTool, isOwn, maySee } from '../domain/policy.js';
import { CallsService } from '../calls/calls.service.js';
import { Catalog } from '../catalog/catalog.js';
import { Config } from '../config/config.js';
import { type Failure, failureOf, ServiceError } from '../errors.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { JobsService } from '../jobs/jobs.service.js';
import type { Listing, PageRequest } from '../database/listing.js';
import type { BatchColumns, BatchOptions, BatchSettings, Entry, Outcome } from '../domain/batch.js';
import { BatchRepository, leftOf, noLongerKept, type ResultMark } from './batch.repository.js';
import { assertBatchable } from './batchable.js';

/** A page has at least one result, and stops before its results have more characters than this. */
const PAGE_SIZE = 4_000_000;
const DAY_MS = 86_400_000;

const NOT_RUN: Failure = { code: 'cancelled', detail: 'The batch ended before this input was run.' };

export interface ResultsQuery extends PageRequest {
  status?: 'succeeded' | 'failed';
  /** In place of the usual bound on a page's characters. */
  size?: number;
}

export interface BatchResults extends Listing<Entry & Outcome> {
  tool: string;
  columns: BatchColumns;
  /** While the batch runs: the inputs that have no result yet. The items end before the first of them. */
  pending: number;
  keptUntil?: Date;
}

/** Starts batches, and gives their results to whoever may see their jobs. */
@Injectable()
export class BatchesService {
  constructor(
    private readonly config: Config,
    private readonly gate: Gate,
    private readonly catalog: Catalog,
    private readonly calls: CallsService,
    private readonly batches: BatchRepository,
    private readonly jobs: JobRepository,
    private readonly views: JobsService,
    private readonly queue: BuildQueue,
  ) {}

  /** An input that does not fit the tool is that input's error, so that it keeps none of the others from running. */
  async start(caller: Caller, name: string, inputs: unknown[], options: BatchOptions): Promise<Job> {
    const { tool, owner } = this.calls.permit(caller, { tool: name, login: options.login });
    assertBatchable(tool, options.fields);
    await this.calls.checkLogin(caller, tool, options.login);
    const stray = inputs.findIndex((input) => !isObject(input));
    if (stray >= 0)
      throw new ServiceError('invalid_input', `inputs[${stray}] must be an object, as a call's input is.`);

    const isGiven = (input: string): boolean => inputs.some((each) => Object.hasOwn(each as JsonObject, input));
    const columns = {
      inputs: [...propertiesIn(tool.inputSchema).keys()].filter(isGiven),
      fields: [...new Set(options.fields ?? propertiesIn(tool.outputSchema!).keys())],
    };
    const id = await this.batches.create(owner, tool.name, { ...options, columns }, inputs as JsonObject[]);
    const job = await this.views.get(caller, id);
    await this.queue.start(job, () => this.jobs.remove(id));
    return job;
  }

  /** Runs again the inputs that have failed, and those that were never run. The job is the same one. */
  async retry(caller: Caller, id: string): Promise<Job> {
    const { job, settings } = await this.find(caller, id);
    const { tool, owner } = this.calls.permit(this.gate.readmit(job), { tool: job.tool!, login: settings.login });
    if (owner.isPrivate && !isOwn(caller, job)) throw isAnothers();
    assertBatchable(tool, settings.columns.fields);
    await this.batches.reopen(id, job);
    await this.queue.start(job, (error) => this.jobs.fail(id, failureOf(error)));
    return this.views.get(caller, id);
  }

  /** In the order given. Once the job has ended every input is among them, so that a part never passes for all. */
  async results(caller: Caller, id: string, query: ResultsQuery): Promise<BatchResults> {
    const { job, settings } = await this.find(caller, id);
    const { indexes, next } = await this.pageOf(job, query);
    const outcomes = await this.batches.outcomesAt(id, indexes);
    const items: BatchResults['items'] = [];
    for await (const entry of this.batches.entries(id, indexes)) {
      items.push({ ...entry, ...(outcomes.get(entry.index) ?? { error: NOT_RUN }) });
    }
    const { endedAt } = job;
    const keptMs = this.config.operation.retention.batchDays * DAY_MS;
    return {
      items,
      next: next?.toString(),
      tool: job.tool!,
      columns: settings.columns,
      pending: endedAt ? 0 : leftOf(job.progress!),
      keptUntil: endedAt && keptMs < Infinity ? new Date(endedAt.getTime() + keptMs) : undefined,
    };
  }

  private async find(caller: Caller, id: string): Promise<{ job: Job; settings: BatchSettings }> {
    const job = await this.views.get(caller, id);
    if (job.kind !== 'batch') throw new ServiceError('invalid_input', `That job is a ${job.kind}, and not a batch.`);
    if (!maySee(caller, job)) throw isAnothers();
    // Its rows are no more open than its tool is.
    demandReach(caller, job.tool!);
    const tool = this.catalog.findTool(job.tool!);
    if (tool) demandTool(caller, tool);
    const settings = await this.batches.settingsOf(id);
    if (!settings) throw noLongerKept();
    return { job, settings };
  }

  private async pageOf(job: Job, query: ResultsQuery): Promise<{ indexes: number[]; next?: number }> {
    const { limit, status, size = PAGE_SIZE } = query;
    const { total } = job.progress!;
    const first = Math.min(Number(query.cursor ?? 0), total);
    const marks = await this.batches.marks(job.id, first, status ? total : first + limit);
    const isWanted = (mark?: ResultMark): boolean => !status || (mark?.code === null) === (status === 'succeeded');
    const indexes: number[] = [];
    let used = 0;
    for (let index = first; index < total; index++) {
      const mark = marks.get(index);
      if (!mark && !job.endedAt) break;
      if (!isWanted(mark)) continue;
      used += mark?.size ?? 0;
      if (indexes.length === limit || (used > size && indexes.length > 0)) return { indexes, next: index };
      indexes.push(index);
    }
    return { indexes };
  }
}

function isAnothers(): ServiceError {
  return new ServiceError('forbidden', "This batch runs with somebody else's personal login.");
}

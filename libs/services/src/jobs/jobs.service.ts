import { Injectable } from '@nestjs/common';
import { type Caller, clientIdOf, maySee, mayUseTool } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { Config } from '../config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError } from '../errors.js';
import type { Listing } from '../listing.js';
import type { OnDrain } from '../operation/drain.js';
import { Peers } from '../peers.js';
import { Answers } from '../questions/answers.js';
import type { Reply } from '../questions/question.repository.js';
import { BuildQueue } from './build-queue.js';
import type { Job } from './job.js';
import { type JobQuery, JobRepository } from './job.repository.js';
import { outlineOf } from './job-views.js';
import { Questions } from './questions.js';
import { workflowUrl } from './temporal-ui.js';
import { buildWorkflowId } from './workflow-contract.js';

/** By then every API has heard of a job's tool, or counts itself as cut off. */
const NEWS_MS = 10_000;

interface Waiter {
  jobId: string;
  wake: () => void;
}

@Injectable()
export class JobsService implements OnDrain {
  private readonly waiters = new Set<Waiter>();
  private isClosing = false;

  constructor(
    feed: ChangeFeed,
    private readonly config: Config,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
    private readonly catalog: Catalog,
    private readonly questions: Questions,
    private readonly answers: Answers,
    private readonly peers: Peers,
  ) {
    feed.subscribe('jobs', (jobId) => this.wake(jobId));
  }

  async list(caller: Caller, query: Omit<JobQuery, 'clientId'>): Promise<Listing<Job>> {
    const page = await this.jobs.list({ ...query, clientId: clientIdOf(caller) ?? undefined });
    await this.catchUpWith(page.items);
    return { ...page, items: page.items.map((job) => this.shownTo(caller, job)) };
  }

  /** Another app's job is as good as absent. An app may follow the heal of a tool that it may call. */
  async get(caller: Caller, id: string): Promise<Job> {
    const job = await this.jobs.find(id);
    const healed = job?.kind === 'heal' ? this.catalog.findTool(job.tool!) : undefined;
    if (!job || !(maySee(caller, job) || (healed && mayUseTool(caller, healed)))) {
      throw new ServiceError('not_found', `There is no job with the id "${id}".`);
    }
    await this.catchUpWith([job]);
    return this.shownTo(caller, job);
  }

  shownTo(caller: Caller, job: Job): Job {
    if (!maySee(caller, job)) return outlineOf(job);
    if (caller.kind !== 'operator' || job.kind === 'sign_in' || job.change?.reason === 'summary') return job;
    const id = buildWorkflowId(job);
    return { ...job, replaces: this.versionReplacedBy(job), workflow: { id, url: workflowUrl(this.config, id) } };
  }

  /** The job once it has ended or waits for an answer, or as it is after `limitMs`. */
  async wait(caller: Caller, id: string, limitMs: number, hangUp: AbortSignal): Promise<Job> {
    let isTimeUp = limitMs === 0;
    const waiter: Waiter = { jobId: id, wake: () => undefined };
    const stopWaiting = (): void => {
      isTimeUp = true;
      waiter.wake();
    };
    const timer = setTimeout(stopWaiting, limitMs);
    hangUp.addEventListener('abort', stopWaiting);
    this.waiters.add(waiter);

    try {
      for (;;) {
        // Armed before the read, so that a change during it is not missed.
        const woken = new Promise<void>((resolve) => (waiter.wake = resolve));
        const job = await this.get(caller, id);
        if (job.status !== 'running' || isTimeUp || this.isClosing) return job;
        await woken;
      }
    } finally {
      clearTimeout(timer);
      hangUp.removeEventListener('abort', stopWaiting);
      this.waiters.delete(waiter);
    }
  }

  async answer(caller: Caller, id: string, question: string, reply: Reply): Promise<Job> {
    const job = await this.own(caller, id);
    if (reply.reader !== undefined && reply.answer !== undefined)
      throw new ServiceError('invalid_input', 'Give answer or reader, not both.');
    if (reply.reader !== undefined && job.question?.id === question && !job.question.outline)
      throw new ServiceError('invalid_input', 'This question has no outline, and takes no reader.');
    if (job.question?.options) await this.answers.give(caller, job, question, reply);
    else await this.questions.answer(job.id, question, reply.answer);
    return this.get(caller, id);
  }

  /** A job that has already ended stays as it is. */
  async cancel(caller: Caller, id: string): Promise<Job> {
    const job = await this.own(caller, id);
    if (job.endedAt) return job;
    await this.jobs.cancel(id);
    // The row decides. Should this not reach Temporal, the workflow stops at its next stage and cannot publish.
    if (job.kind !== 'sign_in') void this.queue.cancel(job).catch(() => undefined);
    return this.get(caller, id);
  }

  onDrain(): void {
    this.isClosing = true;
    this.wake();
  }

  private async own(caller: Caller, id: string): Promise<Job> {
    const job = await this.get(caller, id);
    if (!maySee(caller, job)) throw new ServiceError('forbidden', 'Only the operator may answer or cancel a heal.');
    return job;
  }

  private versionReplacedBy({ kind, change, mayReplace, tool = '', version, endedAt }: Job): number | undefined {
    if (kind !== 'build' || change || !mayReplace) return undefined;
    if (!endedAt) return this.catalog.findTool(tool)?.version;
    return version !== undefined && version > 1 ? version - 1 : undefined;
  }

  private wake(jobId?: string): void {
    for (const waiter of this.waiters) if (jobId === undefined || waiter.jobId === jobId) waiter.wake();
  }

  /** Whoever sees a job succeed can call its tool at once, through any API, even before that has heard of the tool. */
  private async catchUpWith(jobs: Job[]): Promise<void> {
    const isAhead = ({ tool = '', version = 0 }: Job): boolean => version > (this.catalog.findTool(tool)?.version ?? 0);
    const isNews = ({ version, endedAt }: Job): boolean => Boolean(version) && Date.now() - Number(endedAt) < NEWS_MS;
    if (jobs.some(isAhead)) await this.catalog.refresh();
    if (jobs.some(isNews)) await this.peers.spreadChanges();
  }
}

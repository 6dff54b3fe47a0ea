import { Injectable } from '@nestjs/common';
import { type Caller, demand, may, mayOversee, mayUseTool, overseenBy } from '../domain/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { Config } from '../config/config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError } from '../errors.js';
import type { Listing } from '../database/listing.js';
import type { OnDrain } from '../drain.js';
import { Peers } from '../process/peers.js';
import { Answers } from '../questions/answers.js';
import type { Reply } from '../questions/question.repository.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { mayOpenJob, noSuchJob } from './job-access.js';
import { type JobQuery, JobRepository } from '../job-records/job.repository.js';
import { outlineOf } from './job-views.js';
import { Questions } from '../questions/questions.js';
import { workflowUrl } from '../temporal/temporal-ui.js';
import { buildWorkflowId } from '../temporal/job-contract.js';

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

  async list(caller: Caller, query: Omit<JobQuery, 'userId' | 'clientId'>): Promise<Listing<Job>> {
    const page = await this.jobs.list({ ...query, ...overseenBy(caller) });
    await this.catchUpWith(page.items);
    return { ...page, items: page.items.map((job) => this.shownTo(caller, job)) };
  }

  /** Another's job is as good as absent. Whoever may call a tool may follow its heal. */
  async get(caller: Caller, id: string): Promise<Job> {
    const job = await this.jobs.find(id);
    const healed = job?.kind === 'heal' ? this.catalog.findTool(job.tool!) : undefined;
    const mayFollow = job && (mayOversee(caller, job) || (healed && mayUseTool(caller, healed)));
    if (!job || !(mayFollow || mayOpenJob(caller, job))) throw noSuchJob(id);
    await this.catchUpWith([job]);
    return this.shownTo(caller, job);
  }

  shownTo(caller: Caller, job: Job): Job {
    if (!mayOpenJob(caller, job)) return outlineOf(job);
    if (caller.kind === 'app' || job.kind === 'sign_in' || job.change?.reason === 'summary') return job;
    const id = buildWorkflowId(job);
    const workflow = may(caller, 'admin') ? { id, url: workflowUrl(this.config, id) } : undefined;
    return { ...job, replaces: this.versionReplacedBy(job), workflow };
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
    if (caller.kind === 'app') demand(caller, 'build');
    const job = await this.own(caller, id);
    // The code that a site has sent for a personal login is given by its person, whatever their roles.
    if (job.kind !== 'sign_in') demand(caller, 'build');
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
    const job = await (may(caller, 'admin') ? this.get(caller, id) : this.own(caller, id));
    if (job.endedAt) return job;
    await this.jobs.cancel(id);
    // The row decides. Should this not reach Temporal, the workflow stops at its next stage and cannot publish.
    // A batch's workflow ends by the row alone, so that no late cancellation can reach its retry.
    if (job.kind !== 'sign_in' && job.kind !== 'batch') void this.queue.cancel(job).catch(() => undefined);
    return this.get(caller, id);
  }

  /** A job with all that it holds. */
  async own(caller: Caller, id: string): Promise<Job> {
    const job = await this.get(caller, id);
    if (mayOpenJob(caller, job)) return job;
    const heal = 'Only the operator or a builder may answer or cancel a heal.';
    throw new ServiceError('forbidden', job.isPrivate ? "This job runs with somebody else's personal login." : heal);
  }

  onDrain(): void {
    this.isClosing = true;
    this.wake();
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

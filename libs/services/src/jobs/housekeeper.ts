import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { messageOf } from '#recipes';
import { BATCH_LIMIT_DAYS } from '../domain/batch.js';
import { Config } from '../config/config.js';
import type { Failure } from '../errors.js';
import { Answers } from '../questions/answers.js';
import { TEMPORAL_ANSWER_LIMIT_MS } from '../temporal/temporal.js';
import { SIGN_IN_LIMIT_MS } from '../logins/shared-login.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { BUILD_LIMIT_MINUTES } from '../temporal/job-contract.js';

const CHECK_JOBS_EVERY_MS = 5000;

/** A younger job's workflow may be about to start. */
const STARTED_WITHIN_MS = 2 * TEMPORAL_ANSWER_LIMIT_MS;

const ABANDONED: Failure = {
  code: 'signed_out',
  detail: 'The process that was signing in has stopped. Sign in again.',
};

function lost({ kind }: Job): Failure {
  const code = kind === 'build' ? 'build_failed' : 'service_unavailable';
  return { code, detail: `The ${kind}'s workflow was terminated, or Temporal lost it. Start it again.` };
}

/** Each answer of an agent or a person starts the clock again, since the stage runs again after it. */
function hasWorkedTooLong({ kind, status, createdAt, questions }: Job, now: number): boolean {
  if (kind === 'batch') return false;
  const answers = questions.flatMap(({ answeredAt, answeredBy }) =>
    answeredAt && answeredBy !== 'model' ? Date.parse(answeredAt) : [],
  );
  return status === 'running' && now - Math.max(createdAt.getTime(), ...answers) > BUILD_LIMIT_MINUTES * 60_000;
}

/** Ends the jobs that no workflow will end. Several processes may do so at once. */
@Injectable()
export class Housekeeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(Housekeeper.name);
  private readonly timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly config: Config,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
    private readonly answers: Answers,
  ) {}

  onApplicationBootstrap(): void {
    this.repeat(CHECK_JOBS_EVERY_MS, () => this.endOrphanedJobs());
    this.repeat(CHECK_JOBS_EVERY_MS, () => this.answers.deliverUnheard());
  }

  onModuleDestroy(): void {
    for (const timer of this.timers) clearInterval(timer);
  }

  async endOrphanedJobs(now = Date.now()): Promise<void> {
    const youngest = new Date(now - Math.min(STARTED_WITHIN_MS, this.config.healLimitMs));
    for (const job of await this.jobs.openSince(youngest)) {
      const ageMs = now - job.createdAt.getTime();
      if (job.kind === 'sign_in') {
        if (ageMs > SIGN_IN_LIMIT_MS + STARTED_WITHIN_MS) await this.jobs.fail(job.id, ABANDONED);
        continue;
      }
      const state = await this.queue.stateOf(job);
      if (state === 'lost' && ageMs > STARTED_WITHIN_MS) await this.jobs.fail(job.id, lost(job));
      else if (state === 'timed_out') await this.jobs.fail(job.id, this.timedOut(job));
      else if (hasWorkedTooLong(job, now)) {
        await this.jobs.fail(job.id, this.timedOut(job));
        await this.queue.cancel(job);
      }
    }
  }

  private timedOut({ kind, change }: Job): Failure {
    if (kind === 'batch') return { code: 'timeout', detail: `The batch did not end within ${BATCH_LIMIT_DAYS} days.` };
    const limit = change?.isAutomatic ? `${this.config.healLimitMs / 1000} seconds` : `${BUILD_LIMIT_MINUTES} minutes`;
    return { code: 'timeout', detail: `The ${kind} did not end within ${limit}.` };
  }

  /** A chore that fails, because Postgres or Temporal is away, is simply done next time. */
  private repeat(everyMs: number, chore: () => Promise<void>): void {
    const attempt = (): void => void chore().catch((error: unknown) => this.logger.debug(messageOf(error)));
    attempt();
    this.timers.push(setInterval(attempt, everyMs).unref());
  }
}

import { Injectable, Logger } from '@nestjs/common';
import { ApplicationFailure, Context } from '@temporalio/activity';
import type { BuildContext } from '#engine/build/types';
import { Engine } from '#engine/engine';
import type { SessionSource } from '#engine/net/types';
import { SiteRepository } from '#services/catalog/site.repository';
import { type ErrorCode, failureOf, traceOf } from '#services/errors';
import type { JobStage } from '#services/jobs/job';
import { JobRepository } from '#services/jobs/job.repository';
import { Sessions } from '#services/vault/sessions';
import { BuildSecrets } from './build-secrets.js';

const HEARTBEAT_EVERY_MS = 1000;
const MAX_LOG_LINE_LENGTH = 1000;

/** Any other failure would only happen again. */
const WORTH_ANOTHER_ATTEMPT = new Set<ErrorCode>([
  'browser_unavailable',
  'service_unavailable',
  'cancelled',
  'internal_error',
]);

/** Runs one stage of a job inside an activity: heartbeats, cancellation, the job's log, and its failure. */
@Injectable()
export class StageRunner {
  private readonly logger = new Logger(StageRunner.name);

  constructor(
    private readonly engine: Engine,
    private readonly jobs: JobRepository,
    private readonly sites: SiteRepository,
    private readonly sessions: Sessions,
  ) {}

  async run<T>(
    jobId: string,
    stage: JobStage,
    work: (context: BuildContext, secrets: BuildSecrets) => Promise<T>,
  ): Promise<T> {
    const activity = Context.current();
    const signal = activity.cancellationSignal;
    // Temporal learns of a dead worker by the lack of these, and answers them with a cancellation.
    const heartbeats = setInterval(() => activity.heartbeat(), HEARTBEAT_EVERY_MS);
    const secrets = new BuildSecrets();
    const log = this.openLog(jobId, stage);
    const report = (line: string): void => log.write(secrets.hide(line));

    try {
      if (!(await this.jobs.enterStage(jobId, stage))) throw historyFailure('job_ended', { nonRetryable: true });
      const network = await this.sites.networkPolicy();
      const source = await this.sessionsOf(jobId, signal, report);
      const sessions = source && secrets.watch(source);
      return await work({ engine: this.engine, network, sessions, signal, report }, secrets).finally(log.flush);
    } catch (error) {
      // Cancelled, or this worker is stopping and another will take over: either way the job has not failed.
      if (signal.aborted) return await activity.cancelled;
      throw error instanceof ApplicationFailure ? error : await this.recordFailure(jobId, stage, error, secrets);
    } finally {
      clearInterval(heartbeats);
    }
  }

  private async sessionsOf(
    jobId: string,
    signal: AbortSignal,
    report: BuildContext['report'],
  ): Promise<SessionSource | undefined> {
    const loginId = (await this.jobs.find(jobId))?.login;
    if (!loginId) return undefined;
    const onHeldUp = (other: string): void => report(`Waiting for the code that job ${other} asks for`);
    return this.sessions.of(loginId).sourceFor({ jobId, signal, onHeldUp });
  }

  private async recordFailure(
    jobId: string,
    stage: JobStage,
    error: unknown,
    secrets: BuildSecrets,
  ): Promise<ApplicationFailure> {
    const failure = secrets.hideInFailure(failureOf(error));
    if (failure.code === 'internal_error')
      this.logger.error(`Job ${jobId} failed in ${stage}: ${secrets.hide(traceOf(error))}`);
    const nonRetryable = !WORTH_ANOTHER_ATTEMPT.has(failure.code);
    try {
      await (nonRetryable ? this.jobs.fail(jobId, failure) : this.jobs.noteSetback(jobId, failure));
    } catch {
      return historyFailure('service_unavailable', { nonRetryable: false });
    }
    return historyFailure(failure.code, { nonRetryable });
  }

  /** Writes lines in order without making the stage wait. A line that cannot be written is not worth a failed build. */
  private openLog(jobId: string, stage: JobStage): { write: (text: string) => void; flush: () => Promise<void> } {
    let written = Promise.resolve();
    return {
      write: (text) => {
        const line = { at: new Date().toISOString(), stage, text: text.slice(0, MAX_LOG_LINE_LENGTH) };
        written = written.then(() => this.jobs.appendLog(jobId, line)).catch(() => undefined);
      },
      flush: () => written,
    };
  }
}

/** Only a code goes into Temporal's history. The detail can quote the site, and stays in the job's row. */
function historyFailure(
  code: ErrorCode | 'job_ended',
  { nonRetryable }: { nonRetryable: boolean },
): ApplicationFailure {
  return ApplicationFailure.create({ message: code, type: code, nonRetryable });
}

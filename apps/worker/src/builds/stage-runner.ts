import { Injectable, Logger } from '@nestjs/common';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { ApplicationFailureCategory } from '@temporalio/common';
import type { BuildContext } from '#engine/spec/types';
import { Engine } from '#engine/runtime/engine';
import type { SessionSource } from '#engine/net/types';
import type { Interview } from '#engine/questions/interview';
import { AnswerNeeded } from '#engine/questions/types';
import type { Row } from '#recipes';
import { Owners } from '#services/access/owners';
import { SiteRepository } from '#services/catalog/site.repository';
import { Config } from '#services/config/config';
import { type ErrorCode, failureOf, traceOf } from '#services/errors';
import type { Job, JobStage, Question } from '#services/domain/job';
import { JobRepository } from '#services/job-records/job.repository';
import { Screenshots } from '#services/jobs/screenshots';
import { ANSWER_NEEDED, type AnswerAwaited } from '#services/temporal/job-contract';
import { Interviews } from '#services/jobs/interviews';
import { Sessions } from '#services/logins/sessions';
import { BuildSecrets } from './build-secrets.js';
import { glimpseOf } from './glimpse.js';
import { observeStage } from '../operation/observe-stage.js';

const HEARTBEAT_EVERY_MS = 1000;
/** Calls may be waiting for it. A heal that the operator starts waits as long as a build does. */
const AUTOMATIC_HEAL_QUESTION_MS = 60_000;
const MAX_LOG_LINE_LENGTH = 1000;

/** Any other failure would only happen again. */
const WORTH_ANOTHER_ATTEMPT = new Set<ErrorCode>([
  'browser_unavailable',
  'service_unavailable',
  'cancelled',
  'internal_error',
]);

interface Log {
  write: (text: string) => void;
  showRows: (rows: Row[]) => void;
  flush: () => Promise<void>;
}

/** Runs one stage of a job inside an activity: heartbeats, cancellation, the job's log, its questions and its failure. */
@Injectable()
export class StageRunner {
  private readonly logger = new Logger(StageRunner.name);

  constructor(
    private readonly config: Config,
    private readonly engine: Engine,
    private readonly jobs: JobRepository,
    private readonly sites: SiteRepository,
    private readonly sessions: Sessions,
    private readonly interviews: Interviews,
    private readonly owners: Owners,
    private readonly screenshots: Screenshots,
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
    const observeEnd = observeStage(stage, signal);
    const report = (line: string): void => log.write(secrets.hide(line));

    try {
      const job = await this.jobs.find(jobId);
      // An earlier attempt put the question and died before it could say so.
      if (job?.question?.options) throw waitFor(job.question);
      if (!job || !(await this.jobs.enterStage(jobId, stage))) throw jobEnded();
      await this.owners.demandMayBuild(job);
      const network = await this.sites.patientPolicy();
      const source = this.sessionsOf(job, signal, report);
      const sessions = source && secrets.watch(source);
      const asker = this.interviews.begin(job, { signal, report, secrets: () => secrets.list() });
      const show = this.screenshots.keeperFor(jobId);
      const keepInLogin: BuildContext['keepInLogin'] = async (values, site, mayBeGiven) => {
        const login = await this.jobs.keepInLogin(jobId, site, values, mayBeGiven);
        if (login) await this.sessions.refresh(login);
        const kept = this.sessionsOf({ ...job, login }, signal, report);
        return kept && secrets.watch(kept);
      };
      const moving: BuildContext['moving'] = {
        isRepair: job.kind !== 'build' || job.change !== undefined,
        checkLogin: async (origin) => (job.login ? this.sessions.check(job.login, origin) : undefined),
        allow: (origin) => this.sites.allow([origin]),
      };
      const showRows = (rows: Row[]): void => log.showRows(glimpseOf(rows, (text) => secrets.hide(text)));
      const context = { engine: this.engine, network, sessions, signal, asker, report, show, keepInLogin, moving };
      const working = work(job.kind === 'build' ? { ...context, showRows } : context, secrets);
      return await this.unlessAsking(job, asker, working.finally(log.flush));
    } catch (error) {
      // Cancelled, or this worker is stopping and another will take over: either way the job has not failed.
      if (signal.aborted) return await activity.cancelled;
      throw error instanceof ApplicationFailure ? error : await this.recordFailure(jobId, stage, error, secrets);
    } finally {
      clearInterval(heartbeats);
      observeEnd();
    }
  }

  /** Whatever a stage came to without the answer that it needed does not count. */
  private async unlessAsking<T>(job: Job, asker: Interview, working: Promise<T>): Promise<T> {
    const error = await working.then(
      () => undefined,
      (cause: unknown) => cause,
    );
    const asked = asker.unanswered ?? (error instanceof AnswerNeeded ? await asker.prepare(error.question) : undefined);
    if (!asked) return working;
    const question = await this.interviews.passOn(
      job,
      asked,
      job.change?.isAutomatic ? Math.min(AUTOMATIC_HEAL_QUESTION_MS, this.config.questionLimitMs) : undefined,
    );
    throw question ? waitFor(question) : jobEnded();
  }

  private sessionsOf(
    { id: jobId, login: loginId }: Job,
    signal: AbortSignal,
    report: BuildContext['report'],
  ): SessionSource | undefined {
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

  /** Writes lines and rows in order without making the stage wait. What cannot be written is not worth a failed build. */
  private openLog(jobId: string, stage: JobStage): Log {
    let written = Promise.resolve();
    const inTurn = (write: () => Promise<void>): void => void (written = written.then(write).catch(() => undefined));
    return {
      write: (text) => {
        const line = { at: new Date().toISOString(), stage, text: text.slice(0, MAX_LOG_LINE_LENGTH) };
        inTurn(() => this.jobs.appendLog(jobId, line));
      },
      showRows: (rows) => {
        if (rows.length > 0) inTurn(() => this.jobs.showRows(jobId, rows));
      },
      flush: () => written,
    };
  }
}

/** Ends the activity, so that the workflow does the waiting. */
function waitFor({ id, expiresAt }: Question): ApplicationFailure {
  const awaited: AnswerAwaited = { questionId: id, limitMs: Math.max(1, Date.parse(expiresAt) - Date.now()) };
  return ApplicationFailure.create({
    message: ANSWER_NEEDED,
    type: ANSWER_NEEDED,
    details: [awaited],
    nonRetryable: true,
    category: ApplicationFailureCategory.BENIGN,
  });
}

function jobEnded(): ApplicationFailure {
  return historyFailure('job_ended', { nonRetryable: true });
}

/** Only a code goes into Temporal's history. The detail can quote the site, and stays in the job's row. */
function historyFailure(
  code: ErrorCode | 'job_ended',
  { nonRetryable }: { nonRetryable: boolean },
): ApplicationFailure {
  return ApplicationFailure.create({ message: code, type: code, nonRetryable });
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Job, JobKind, Question } from '#client';
import { Failure } from '../failure.js';
import { note, oneLine } from '../terminal/output.js';
import { showProgress } from '../terminal/progress.js';
import { hasTerminal } from '../terminal/prompt.js';
import { formatTable } from '../terminal/table.js';
import { withNextCommand } from './next-step.js';
import { patiently } from './outages.js';
import { describeQuestion, promptForReply } from './questions.js';

const POLL_MS = 200;
const UNCHECKED_ROWS_SHOWN = 5;
const CANCEL_LIMIT_MS = 5000;
const SUBJECTS: Record<JobKind, string> = {
  build: 'The build',
  heal: 'The heal',
  correction: 'The correction',
  edit: 'The change',
  test: 'The test',
  sign_in: 'The sign-in',
  batch: 'The batch',
};

/** Shows each stage of a job and asks its questions, until it has succeeded. The signal cancels it. */
export async function followJob(api: Client, started: Job, signal: AbortSignal, show = note): Promise<Job> {
  const job = await followToEnd(api, started, signal, show);
  if (job.status === 'succeeded') return job;
  throw new Failure(whyItEnded(job));
}

/** With `onlyWatches` the signal leaves the job running. */
export async function followToEnd(
  api: Client,
  started: Job,
  signal: AbortSignal,
  show = note,
  { onlyWatches = false } = {},
): Promise<Job> {
  const began = performance.now();
  let job = started;
  let shown = 0;
  let hasShownRows = false;
  let shownQuestion: string | undefined;
  try {
    for (;;) {
      for (const line of logLines(job).slice(shown)) show(line);
      shown = job.log.length;
      if (job.status !== 'running' && job.status !== 'waiting') return job;
      if (job.uncheckedRows && !hasShownRows) show(describeUnchecked(job.uncheckedRows));
      hasShownRows ||= job.uncheckedRows !== undefined;
      if (job.question && job.question.id !== shownQuestion) {
        shownQuestion = job.question.id;
        show(describeQuestion(job.question));
        if (!hasTerminal()) show(`Answer with "tooldrop answer ${job.id}".`);
        else await replyIfStillAsked(api, job.id, job.question, show, signal);
      }
      showProgress(progressOf(job) ?? job.stage, began);
      await sleep(POLL_MS, undefined, { signal });
      job = await patiently(() => api.jobs.get(started.id), signal);
    }
  } finally {
    if (signal.aborted && !onlyWatches) show(await leave(api, job));
  }
}

/** Of a batch. */
export function progressOf({ progress }: Job): string | undefined {
  if (!progress) return undefined;
  const { total, succeeded, failed } = progress;
  return `${succeeded + failed} of ${total} inputs run, ${failed} failed`;
}

export function describeUnchecked(rows: Record<string, unknown>[]): string {
  const table = formatTable(rows.slice(0, UNCHECKED_ROWS_SHOWN)).replace(/^/gm, '  ');
  return `\n  Rows found so far, not checked yet:\n${table}\n`;
}

export function logLines({ log }: Job): string[] {
  return log.map(
    ({ stage, text }, at) => `  ${(stage === log[at - 1]?.stage ? '' : stage).padEnd(9)} ${oneLine(text)}`,
  );
}

export function whyItEnded({ id, kind, status, stage, error }: Job): string {
  if (!error) return `${SUBJECTS[kind]} was ${status}.`;
  const where = ['sign_in', 'test', 'batch'].includes(kind) ? '' : ` at ${stage}`;
  const offer = error.outline ? `\nIf "tooldrop jobs outline ${id}" shows the rows, give it a --reader for them.` : '';
  return `${SUBJECTS[kind]} failed${where}: ${withNextCommand(error, id)}${offer}`;
}

/** Calls may be waiting for a heal, so it is not this command's to cancel. */
async function leave(api: Client, { id, kind }: Job): Promise<string> {
  if (kind === 'heal') return `The heal goes on. "tooldrop jobs cancel ${id}" ends it.`;
  const { status } = await api.with({ signal: AbortSignal.timeout(CANCEL_LIMIT_MS) }).jobs.cancel(id);
  const kept = kind === 'batch' ? ` "tooldrop batch results ${id}" gives its results so far.` : '';
  return `${SUBJECTS[kind]} ${status === 'cancelled' ? 'is cancelled' : `had ${status} already`}.${kept}`;
}

/** While the prompt was open, the question may have expired or been answered elsewhere. The job tells how it went on. */
async function replyIfStillAsked(
  api: Client,
  jobId: string,
  question: Question,
  show: typeof note,
  signal: AbortSignal,
): Promise<void> {
  try {
    await promptForReply(api, jobId, question, show, signal);
  } catch (error) {
    if (signal.aborted || (await api.jobs.get(jobId)).question?.id === question.id) throw error;
  }
}

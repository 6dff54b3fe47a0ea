import { withRowsWithin } from '#engine/questions/option-rows';
import { withoutQuotes } from '../errors.js';
import { usageOf } from '../domain/usage.js';
import type { Job } from '../domain/job.js';

/**
 * A job for whoever may follow it but not read it: a heal that a call waits for, or another's job with a personal login.
 * Its log, report, questions and the cause of its failure come of a login that is not theirs.
 */
export function outlineOf(job: Job): Job {
  const { id, kind, status, stage, userId, isPrivate, tool, version, error, createdAt, endedAt } = job;
  return {
    id,
    kind,
    // It waits for somebody else.
    status: status === 'waiting' ? 'running' : status,
    stage,
    userId,
    clientId: null,
    isPrivate,
    tool,
    version,
    progress: job.progress,
    questions: [],
    usage: usageOf([]),
    log: [],
    error:
      error &&
      (isPrivate ? withoutQuotes(error) : { code: error.code, detail: 'The heal failed. The operator can read why.' }),
    createdAt,
    endedAt,
  };
}

/** A question whose options' rows take at most `size` characters, for a caller with little room. */
export function questionWithin<T extends { options?: { rows?: object[] }[] }>(question: T, size: number): T {
  return question.options ? { ...question, options: withRowsWithin(question.options, size) } : question;
}

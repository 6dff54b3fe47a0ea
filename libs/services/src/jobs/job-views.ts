import { withRowsWithin } from '#engine/questions/option-rows';
import { usageOf } from '../questions/usage.js';
import type { Job } from './job.js';

/**
 * A heal as an app that waits for it sees it. It runs with the tool's login, which may not be the app's, so its log,
 * report, questions and the cause of its failure are for the operator.
 */
export function outlineOf({ id, kind, status, stage, tool, version, error, createdAt, endedAt }: Job): Job {
  return {
    id,
    kind,
    // It is not the app that it waits for.
    status: status === 'waiting' ? 'running' : status,
    stage,
    clientId: null,
    tool,
    version,
    questions: [],
    usage: usageOf([]),
    log: [],
    error: error && { code: error.code, detail: 'The heal failed. The operator can read why.' },
    createdAt,
    endedAt,
  };
}

/** A question whose options' rows take at most `size` characters, for a caller with little room. */
export function questionWithin<T extends { options?: { rows?: object[] }[] }>(question: T, size: number): T {
  return question.options ? { ...question, options: withRowsWithin(question.options, size) } : question;
}

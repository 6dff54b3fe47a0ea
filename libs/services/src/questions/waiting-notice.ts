import type { JsonObject } from '#recipes';
import type { Job, Question } from '../domain/job.js';

/** The data of `job.waiting`. The evidence and the options quote the site, so they stay behind the operator's key. */
export function waitingNotice(job: Pick<Job, 'id' | 'kind' | 'tool' | 'isPrivate'>, question: Question): JsonObject {
  const { id, expiresAt } = question;
  const text = job.isPrivate
    ? 'It runs with a personal login, and only its owner can read the question.'
    : question.text;
  return { job: job.id, kind: job.kind, ...(job.tool && { tool: job.tool }), question: { id, text, expiresAt } };
}

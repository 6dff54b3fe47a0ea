// What the API and the worker agree on.

/** The start of the name of an installation's every queue. */
export const TASK_QUEUE = 'tooldrop';

/** For the stages of heals alone, so that none waits behind builds. */
export function healQueueOf(jobQueue: string): string {
  return `${jobQueue}-heals`;
}

/** For batches alone, which would hold builds up for hours. */
export function batchQueueOf(jobQueue: string): string {
  return `${jobQueue}-batches`;
}

/** The kinds of job that are a workflow, each of the type of that name. */
export const WORKFLOW_KINDS = ['build', 'heal', 'correction', 'edit', 'test', 'batch'] as const;

/** The start of the schedule's id, and of its workflows' ids. */
export const DAILY_TESTS = 'daily-tests';

/** From the start, or from the last answer of an agent or a person. Includes the time spent waiting for a worker. */
export const BUILD_LIMIT_MINUTES = 30;

/** The type of the failure by which a stage ends to wait. Its one detail is an `AnswerAwaited`. */
export const ANSWER_NEEDED = 'answer_needed';

export interface AnswerAwaited {
  questionId: string;
  limitMs: number;
}

/** Carries the id of the question whose answer is now in the job's row. */
export const ANSWER_SIGNAL = 'answered';

export function buildWorkflowId({ kind = 'build', tool, id }: { id: string; kind?: string; tool?: string }): string {
  return `${kind}/${tool}/${id}`;
}

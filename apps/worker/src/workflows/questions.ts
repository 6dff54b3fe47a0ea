import {
  ActivityFailure,
  ApplicationFailure,
  condition,
  defineSignal,
  proxyActivities,
  setHandler,
} from '@temporalio/workflow';
import { ANSWER_NEEDED, ANSWER_SIGNAL, type AnswerAwaited } from '#services/temporal/job-contract';
import type { QuestionActivities } from '../builds/question.activities.js';

/** Runs a stage, and runs it again after each question that it raises. */
export type WithAnswers = <T>(stage: () => Promise<T>) => Promise<T>;

/** Call it once in a workflow. Waiting holds no worker, and the history gets only the question's id. */
export function listenForAnswers(jobId: string, taskQueue?: string): WithAnswers {
  const { expireQuestion } = proxyActivities<QuestionActivities>({
    taskQueue,
    startToCloseTimeout: '30 seconds',
    retry: { maximumInterval: '10 seconds' },
  });
  const answered = new Set<string>();
  setHandler(defineSignal<[questionId: string]>(ANSWER_SIGNAL), (questionId) => void answered.add(questionId));

  return async (stage) => {
    for (;;) {
      try {
        return await stage();
      } catch (error) {
        const awaited = awaitedBy(error);
        if (!awaited) throw error;
        const { questionId, limitMs } = awaited;
        // If that ends the job, the stage refuses to run again.
        if (!(await condition(() => answered.has(questionId), limitMs))) await expireQuestion(jobId, questionId);
      }
    }
  };
}

function awaitedBy(error: unknown): AnswerAwaited | undefined {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  if (!(cause instanceof ApplicationFailure) || cause.type !== ANSWER_NEEDED) return undefined;
  return cause.details?.[0] as AnswerAwaited;
}

import { type ActivityOptions, CancellationScope, isCancellation, proxyActivities } from '@temporalio/workflow';
import type { StageActivities } from '../builds/stage.activities.js';
import { listenForAnswers } from './questions.js';

const MAX_COMPILES = 3;

export const STAGE_OPTIONS: ActivityOptions = {
  startToCloseTimeout: '10 minutes',
  // Parsing one very long page cannot pause, and takes seconds.
  heartbeatTimeout: '30 seconds',
  retry: { maximumAttempts: 5, initialInterval: '1 second', maximumInterval: '5 seconds' },
};

/** However `work` ends, the job does not stay open. */
export async function asJob(jobId: string, work: () => Promise<void>, taskQueue?: string): Promise<void> {
  const { abandon } = proxyActivities<StageActivities>({
    taskQueue,
    startToCloseTimeout: '30 seconds',
    retry: { maximumInterval: '10 seconds' },
  });
  try {
    await work();
  } catch (error) {
    await CancellationScope.nonCancellable(() => abandon(jobId, isCancellation(error) ? 'cancelled' : 'failed'));
    throw error;
  }
}

/** Capture, compile, validate, publish. The task queue's worker decides whether they build or heal. */
export function runStages(jobId: string, taskQueue?: string): Promise<void> {
  const { capture, compile, validate, publish } = proxyActivities<StageActivities>({ ...STAGE_OPTIONS, taskQueue });
  const withAnswers = listenForAnswers(jobId, taskQueue);
  const stages = async (): Promise<void> => {
    if ((await withAnswers(() => capture(jobId))) === 'not_needed') return;
    for (let round = 1; round <= MAX_COMPILES; round++) {
      await withAnswers(() => compile(jobId));
      if ((await withAnswers(() => validate(jobId, { isLastRound: round === MAX_COMPILES }))) === 'passed') break;
    }
    await publish(jobId);
  };
  return asJob(jobId, stages, taskQueue);
}

import { Context } from '@temporalio/activity';
import type { Pause } from '#services/domain/batch';
import type { BatchRunner } from '#services/batches/batch-runner';

const HEARTBEAT_MS = 1000;

export interface BatchActivities {
  /** Null once the job has ended. `givesUpOn` is the input that is not to be put off again. */
  runBatch: (jobId: string, givesUpOn: number | null) => Promise<Pause | null>;
}

export function batchActivities(runner: BatchRunner): BatchActivities {
  return {
    runBatch: async (jobId, givesUpOn) => {
      const activity = Context.current();
      const heartbeats = setInterval(() => activity.heartbeat(), HEARTBEAT_MS);
      try {
        return await runner.work(jobId, activity.cancellationSignal, givesUpOn ?? undefined);
      } finally {
        clearInterval(heartbeats);
      }
    },
  };
}

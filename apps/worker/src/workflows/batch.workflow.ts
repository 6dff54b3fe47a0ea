import { continueAsNew, proxyActivities, sleep, workflowInfo } from '@temporalio/workflow';
import type { Pause } from '#services/domain/batch';
import { batchQueueOf } from '#services/temporal/job-contract';
import type { BatchActivities } from '../batches/batch.activities.js';

const STEPS_PER_HISTORY = 200;
/** An input that is put off more often in a row gets its error, so that it cannot hold the others up for ever. */
const MAX_PAUSES = 3;

/** Its history has the job's id, and of an input no more than its place. The job's row tells whether it is cancelled. */
export async function batch(jobId: string): Promise<void> {
  const { runBatch } = proxyActivities<BatchActivities>({
    taskQueue: batchQueueOf(workflowInfo().taskQueue),
    // Its last calls may wait for a heal.
    startToCloseTimeout: '1 hour',
    heartbeatTimeout: '20 seconds',
    retry: { maximumInterval: '30 seconds' },
  });
  let [putOff, pauses]: [number | undefined, number] = [undefined, 0];
  for (let step = 0; step < STEPS_PER_HISTORY; step++) {
    const pause: Pause | null = await runBatch(jobId, pauses >= MAX_PAUSES ? putOff! : null);
    if (!pause) return;
    if (pause.index !== undefined) [putOff, pauses] = [pause.index, pause.index === putOff ? pauses + 1 : 1];
    if (pause.waitMs > 0) await sleep(pause.waitMs);
  }
  await continueAsNew<typeof batch>(jobId);
}

import { continueAsNew, proxyActivities, sleep, workflowInfo } from '@temporalio/workflow';
import { healQueueOf } from '#services/temporal/job-contract';
import type { UpkeepActivities } from '../heals/upkeep.activities.js';
import type { StageActivities } from '../builds/stage.activities.js';
import { asJob, runStages, STAGE_OPTIONS } from './stages.js';

const { runTest, validateEdit, publish } = proxyActivities<UpkeepActivities & StageActivities>(STAGE_OPTIONS);

const { startNextTest } = proxyActivities<UpkeepActivities>({
  startToCloseTimeout: '1 minute',
  retry: { maximumInterval: '1 minute' },
});

/** Its stages have a task queue of their own, since callers wait for them. */
export function heal(jobId: string): Promise<void> {
  return runStages(jobId, healQueueOf(workflowInfo().taskQueue));
}

export function correction(jobId: string): Promise<void> {
  return runStages(jobId);
}

export function edit(jobId: string): Promise<void> {
  return asJob(jobId, async () => {
    await validateEdit(jobId);
    await publish(jobId);
  });
}

export function test(jobId: string): Promise<void> {
  return asJob(jobId, () => runTest(jobId));
}

/** Starts a test of each read tool, in the order of their names. */
export async function testAll(previousTool = ''): Promise<void> {
  let started = await startNextTest(previousTool);
  while (started?.gapMs !== undefined) {
    await sleep(started.gapMs);
    if (workflowInfo().continueAsNewSuggested) return continueAsNew<typeof testAll>(started.tool);
    started = await startNextTest(started.tool);
  }
}

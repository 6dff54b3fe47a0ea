import type { INestApplicationContext } from '@nestjs/common';
import { type NativeConnection, Worker } from '@temporalio/worker';
import { Config } from '#services/config/config';
import { Installation } from '#services/temporal/installation';
import { whenAborted } from '#services/process/lifecycle';
import { WatchRunner } from '#services/watches/watch-runner';
import { Courier } from '#services/webhooks/courier';
import { WORKFLOW_BUNDLE_PATH } from '../workflow-bundle.js';
import { watchActivities } from './watch.activities.js';
import { WatchKeeper } from './watch-keeper.js';

/** Runs and deliveries mostly wait for others. A watch holds at most two slots, so slow ones leave room for the rest. */
const SLOTS = 1000;

/** Runs watches and delivers events until the worker stops. */
export async function serveWatches(
  app: INestApplicationContext,
  connection: NativeConnection,
  stopping: AbortSignal,
): Promise<void> {
  const worker = await Worker.create({
    connection,
    namespace: app.get(Config).temporalNamespace,
    taskQueue: app.get(Installation).watchQueue,
    workflowBundle: { codePath: WORKFLOW_BUNDLE_PATH },
    activities: watchActivities(app.get(WatchRunner), app.get(Courier), stopping),
    enableNonLocalActivities: false,
    maxConcurrentLocalActivityExecutions: SLOTS,
    maxConcurrentWorkflowTaskExecutions: SLOTS,
    maxCachedWorkflows: SLOTS,
    stickyQueueScheduleToStartTimeout: '3 seconds',
  });
  // Not waited for: a chore may be held up by a Temporal that has stopped first.
  void app.get(WatchKeeper).keepUntil(stopping);
  await worker.runUntil(whenAborted(stopping));
}

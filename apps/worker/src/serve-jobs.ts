import type { INestApplicationContext } from '@nestjs/common';
import { type NativeConnection, Worker } from '@temporalio/worker';
import { DataSource } from 'typeorm';
import { BatchRunner } from '#services/batches/batch-runner';
import { Config } from '#services/config/config';
import { Installation } from '#services/temporal/installation';
import { CaptureRepository } from '#services/job-records/capture.repository';
import { JobRepository } from '#services/job-records/job.repository';
import { batchQueueOf } from '#services/temporal/job-contract';
import { whenAborted } from '#services/process/lifecycle';
import { QuestionRepository } from '#services/questions/question.repository';
import { batchActivities } from './batches/batch.activities.js';
import { buildActivities } from './builds/build.activities.js';
import { Correctors } from './builds/correctors.js';
import { guardActivities } from './operation/guard-activities.js';
import { DailyTests } from './heals/daily-tests.js';
import { healActivities, upkeepActivities } from './heals/upkeep.activities.js';
import { questionActivities } from './builds/question.activities.js';
import { StageRunner } from './builds/stage-runner.js';
import { WORKFLOW_BUNDLE_PATH } from './workflow-bundle.js';

/** More take turns. */
const BATCHES_AT_ONCE = 16;

/** Runs builds, heals, corrections, edits, tests and batches until `stopping` fires. A job runs one activity at a time. */
export async function serveJobs(
  app: INestApplicationContext,
  connection: NativeConnection,
  stopping: AbortSignal,
): Promise<void> {
  const config = app.get(Config);
  const guarded = (activities: object): object => guardActivities(activities, app.get(DataSource));
  const common = {
    connection,
    namespace: config.temporalNamespace,
    // A cancellation arrives with the answer to a heartbeat, so they must not be held back for long.
    maxHeartbeatThrottleInterval: '1 second',
  } as const;
  const builder = await Worker.create({
    ...common,
    taskQueue: app.get(Installation).jobQueue,
    workflowBundle: { codePath: WORKFLOW_BUNDLE_PATH },
    activities: guarded({
      ...buildActivities(app.get(StageRunner), app.get(JobRepository), app.get(CaptureRepository), app.get(Correctors)),
      ...questionActivities(app.get(QuestionRepository)),
      ...upkeepActivities(app),
    }),
    maxConcurrentActivityTaskExecutions: config.maxBuilds,
    stickyQueueScheduleToStartTimeout: '3 seconds',
  });
  const healer = await Worker.create({
    ...common,
    taskQueue: app.get(Installation).healQueue,
    activities: guarded({ ...healActivities(app), ...questionActivities(app.get(QuestionRepository)) }),
    maxConcurrentActivityTaskExecutions: config.maxHeals,
  });
  const batcher = await Worker.create({
    ...common,
    taskQueue: batchQueueOf(app.get(Installation).jobQueue),
    activities: guarded(batchActivities(app.get(BatchRunner))),
    maxConcurrentActivityTaskExecutions: BATCHES_AT_ONCE,
    maxConcurrentActivityTaskPolls: 2,
  });
  void app.get(DailyTests).reconcile(stopping);
  await Promise.all([builder, healer, batcher].map((worker) => worker.runUntil(whenAborted(stopping))));
}

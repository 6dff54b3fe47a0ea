import type { INestApplicationContext } from '@nestjs/common';
import { CaptureRepository } from '#services/job-records/capture.repository';
import { JobRepository } from '#services/job-records/job.repository';
import { type StageActivities, stageActivities } from '../builds/stage.activities.js';
import { StageRunner } from '../builds/stage-runner.js';
import { DailyTests, type StartedTest } from './daily-tests.js';
import { Examiner } from './examiner.js';
import { Healers } from './healers.js';

export const UPKEEP_PROVIDERS = [DailyTests, Examiner, Healers];

export interface UpkeepActivities {
  runTest: (jobId: string) => Promise<void>;
  validateEdit: (jobId: string) => Promise<void>;
  startNextTest: (previousTool: string) => Promise<StartedTest | undefined>;
}

/** They share the builds' task queue, where they cannot hold up a heal. */
export function upkeepActivities(app: INestApplicationContext): UpkeepActivities {
  const [examiner, dailyTests] = [app.get(Examiner), app.get(DailyTests)];
  return {
    runTest: (jobId) => examiner.test(jobId),
    validateEdit: (jobId) => examiner.validateEdit(jobId),
    startNextTest: (previousTool) => dailyTests.startNext(previousTool),
  };
}

export function healActivities(app: INestApplicationContext): StageActivities {
  const healers = app.get(Healers);
  return stageActivities(app.get(StageRunner), app.get(JobRepository), app.get(CaptureRepository), (jobId, secrets) =>
    healers.compilerOf(jobId, secrets),
  );
}

import { withMissingValues } from '#engine/stages/explanation';
import { Proposing } from '#engine/stages/proposing';
import type { BuildRequest } from '#engine/spec/types';
import type { Capture } from '#engine/capture/types';
import { typedPasswords } from '#engine/session/recorded-sign-in';
import type { CaptureRepository } from '#services/job-records/capture.repository';
import { refuseHeadlessSample } from '#services/jobs/headless-sample';
import type { JobRepository } from '#services/job-records/job.repository';
import type { BuildSecrets } from './build-secrets.js';
import type { Correctors } from './correctors.js';
import { type Compiler, type StageActivities, stageActivities } from './stage.activities.js';
import type { StageRunner } from './stage-runner.js';

/** Corrections share the builds' task queue, where they cannot hold up a heal. */
export function buildActivities(
  stages: StageRunner,
  jobs: JobRepository,
  captures: CaptureRepository,
  correctors: Correctors,
): StageActivities {
  const builderOf = async (jobId: string, secrets: BuildSecrets): Promise<Compiler<Capture>> => {
    const request = await captures.requestOf<BuildRequest>(jobId);
    secrets.add(typedPasswords(request));
    return {
      capture: async (context) =>
        new Proposing(request, context).capture((await captures.find(jobId, 'capture')) as Capture | undefined),
      compile: (capture, evidence, context) => new Proposing(request, context).compile(capture, evidence),
      validate: async (captured, draft, context, isLastRound) => {
        const verdict = await new Proposing(request, context).validate(captured, draft, isLastRound);
        if (!verdict.passed) return withMissingValues(verdict, request, await captured());
        refuseHeadlessSample(request, verdict.report.rows);
        return verdict;
      },
    };
  };
  return stageActivities(stages, jobs, captures, async (jobId, secrets) => {
    const job = await jobs.find(jobId);
    return job?.kind === 'correction' ? correctors.compilerOf(job, secrets) : builderOf(jobId, secrets);
  });
}

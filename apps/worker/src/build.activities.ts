import { withMissingValues } from '#engine/stages/explanation';
import { captureTask, compileCapture, validateDraft } from '#engine/stages/stages';
import type { BuildRequest } from '#engine/spec/types';
import type { Capture } from '#engine/capture/types';
import { typedPasswords } from '#engine/session/recorded-sign-in';
import type { CaptureRepository } from '#services/jobs/capture.repository';
import { refuseHeadlessSample } from '#services/jobs/headless-sample';
import type { JobRepository } from '#services/jobs/job.repository';
import { type Compiler, type StageActivities, stageActivities } from './stage.activities.js';
import type { StageRunner } from './stage-runner.js';

export function buildActivities(
  stages: StageRunner,
  jobs: JobRepository,
  captures: CaptureRepository,
): StageActivities {
  return stageActivities(stages, jobs, captures, async (jobId, secrets): Promise<Compiler<Capture>> => {
    const request = await captures.requestOf<BuildRequest>(jobId);
    secrets.add(typedPasswords(request));
    return {
      capture: async (context) =>
        captureTask(request, context, (await captures.find(jobId, 'capture')) as Capture | undefined),
      compile: (capture, evidence, context) => compileCapture(request, capture, evidence, context),
      validate: async (captured, draft, context) => {
        const verdict = await validateDraft(request, draft, context);
        if (!verdict.passed) return withMissingValues(verdict, request, await captured());
        refuseHeadlessSample(request, verdict.report.rows);
        return verdict;
      },
    };
  });
}

import { captureTask, compileCapture, validateDraft } from '#engine/build/stages';
import type { BuildRequest } from '#engine/build/types';
import { typedPasswords } from '#engine/session/recorded-sign-in';
import { BuildRejected } from '#services/errors';
import type { CaptureRepository } from '#services/jobs/capture.repository';
import type { JobRepository } from '#services/jobs/job.repository';
import type { BuildSecrets } from './build-secrets.js';
import type { StageRunner } from './stage-runner.js';

export interface BuildActivities {
  capture: (jobId: string) => Promise<void>;
  compile: (jobId: string) => Promise<void>;
  /** Fails the job unless the draft passes or another compile may do better. */
  validate: (jobId: string, round: { isLastRound: boolean }) => Promise<'passed' | 'compile_again'>;
  publish: (jobId: string) => Promise<void>;
  /** Ends a job that no stage ended: one that ran out of attempts, or was cancelled in Temporal. */
  abandon: (jobId: string, status: 'failed' | 'cancelled') => Promise<void>;
}

/** Each activity can be repeated: it reads its input from Postgres and overwrites its own output. */
export function buildActivities(
  stages: StageRunner,
  jobs: JobRepository,
  captures: CaptureRepository,
): BuildActivities {
  const requestOf = async (jobId: string, secrets: BuildSecrets): Promise<BuildRequest> => {
    const request = await captures.get(jobId, 'request');
    secrets.add(typedPasswords(request));
    return request;
  };

  return {
    capture: (jobId) =>
      stages.run(jobId, 'capture', async (context, secrets) => {
        const capture = await captureTask(await requestOf(jobId, secrets), context);
        await captures.save(jobId, 'capture', capture);
      }),

    compile: (jobId) =>
      stages.run(jobId, 'compile', async (context, secrets) => {
        const request = await requestOf(jobId, secrets);
        const capture = await captures.get(jobId, 'capture');
        const evidence = (await captures.find(jobId, 'evidence')) ?? [];
        await captures.save(jobId, 'draft', await compileCapture(request, capture, evidence, context));
      }),

    validate: (jobId, { isLastRound }) =>
      stages.run(jobId, 'validate', async (context, secrets) => {
        const request = await requestOf(jobId, secrets);
        const verdict = await validateDraft(request, await captures.get(jobId, 'draft'), context);
        if (verdict.passed) {
          secrets.assertAbsentFrom(verdict.tool);
          await captures.save(jobId, 'validated', { tool: verdict.tool, report: secrets.hideInReport(verdict.report) });
          return 'passed';
        }
        if (!verdict.canRetry || isLastRound) throw new BuildRejected(verdict.explanation, verdict.rejections);
        const earlier = (await captures.find(jobId, 'evidence')) ?? [];
        await captures.save(jobId, 'evidence', [...earlier, ...verdict.rejections]);
        return 'compile_again';
      }),

    publish: async (jobId) => {
      // An earlier attempt may have committed and died before it could say so.
      if ((await jobs.find(jobId))?.status === 'succeeded') return;
      await stages.run(jobId, 'publish', async () => jobs.publish(jobId, await captures.get(jobId, 'validated')));
    },

    abandon: (jobId, status) =>
      status === 'cancelled'
        ? jobs.cancel(jobId)
        : jobs.giveUp(jobId, {
            code: 'timeout',
            detail: 'A stage of the build took too long, or its worker stopped, in each of several attempts.',
          }),
  };
}

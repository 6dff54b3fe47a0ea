import type { BuildContext, Draft, Rejection, Verdict } from '#engine/spec/types';
import { BuildRejected } from '#services/errors';
import type { CaptureRepository } from '#services/job-records/capture.repository';
import type { JobRepository } from '#services/job-records/job.repository';
import type { BuildSecrets } from './build-secrets.js';
import type { StageRunner } from './stage-runner.js';

/** The engine's stages for one job. */
export interface Compiler<Captured extends object = object> {
  /** Undefined if there is nothing to compile. */
  capture(context: BuildContext): Promise<Captured | undefined>;
  compile(captured: Captured, evidence: Rejection[], context: BuildContext): Promise<Draft>;
  /** A capture is large, so it is read only if it is asked for. */
  validate(
    captured: () => Promise<Captured>,
    draft: Draft,
    context: BuildContext,
    isLastRound: boolean,
  ): Promise<Verdict>;
}

export interface StageActivities {
  /** `not_needed` has ended the job. */
  capture: (jobId: string) => Promise<'captured' | 'not_needed'>;
  compile: (jobId: string) => Promise<void>;
  /** Fails the job unless the draft passes or another compile may do better. */
  validate: (jobId: string, round: { isLastRound: boolean }) => Promise<'passed' | 'compile_again'>;
  publish: (jobId: string) => Promise<void>;
  /** Ends a job that no stage ended: one that ran out of attempts, or was cancelled in Temporal. */
  abandon: (jobId: string, status: 'failed' | 'cancelled') => Promise<void>;
}

/** Of a build, a heal or a correction. Each can be repeated: it reads its input from Postgres and overwrites its own output. */
export function stageActivities(
  stages: StageRunner,
  jobs: JobRepository,
  captures: CaptureRepository,
  compilerOf: (jobId: string, secrets: BuildSecrets) => Promise<Compiler>,
): StageActivities {
  // An earlier attempt may have ended the job and died before it could say so.
  const hasSucceeded = async (jobId: string): Promise<boolean> => (await jobs.find(jobId))?.status === 'succeeded';

  return {
    capture: async (jobId) => {
      if (await hasSucceeded(jobId)) return 'not_needed';
      const captured = await stages.run(jobId, 'capture', async (context, secrets) => {
        const capture = await (await compilerOf(jobId, secrets)).capture(context);
        if (capture) await captures.save(jobId, 'capture', capture);
        return capture !== undefined;
      });
      if (!captured) await jobs.succeed(jobId);
      return captured ? 'captured' : 'not_needed';
    },

    compile: (jobId) =>
      stages.run(jobId, 'compile', async (context, secrets) => {
        const compiler = await compilerOf(jobId, secrets);
        const capture = await captures.get(jobId, 'capture');
        const evidence = (await captures.find(jobId, 'evidence')) ?? [];
        await captures.save(jobId, 'draft', await compiler.compile(capture, evidence, context));
      }),

    validate: (jobId, { isLastRound }) =>
      stages.run(jobId, 'validate', async (context, secrets) => {
        const compiler = await compilerOf(jobId, secrets);
        const draft = await captures.get(jobId, 'draft');
        const verdict = await compiler.validate(() => captures.get(jobId, 'capture'), draft, context, isLastRound);
        if (verdict.passed) {
          await captures.save(jobId, 'validated', secrets.clear(verdict));
          return 'passed';
        }
        if (!verdict.canRetry || isLastRound)
          throw new BuildRejected(verdict.explanation, verdict.rejections, verdict.missing, verdict.outline);
        const earlier = (await captures.find(jobId, 'evidence')) ?? [];
        await captures.save(jobId, 'evidence', [...earlier, ...verdict.rejections]);
        return 'compile_again';
      }),

    publish: async (jobId) => {
      if (await hasSucceeded(jobId)) return;
      await stages.run(jobId, 'publish', async () => jobs.publish(jobId, await captures.get(jobId, 'validated')));
    },

    abandon: (jobId, status) =>
      status === 'cancelled'
        ? jobs.cancel(jobId)
        : jobs.giveUp(jobId, {
            code: 'timeout',
            detail: 'A stage of the job took too long, or its worker stopped, in each of several attempts.',
          }),
  };
}

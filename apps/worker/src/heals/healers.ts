import { Injectable } from '@nestjs/common';
import { captureTask, compileCapture, validateDraft } from '#engine/stages/stages';
import type { BuildContext, BuildRequest } from '#engine/spec/types';
import type { Capture } from '#engine/capture/types';
import { captureForHeal, compileHeal, type HealCapture, validateHeal } from '#engine/heal/stages';
import type { HealRequest } from '#engine/heal/types';
import { typedPasswords } from '#engine/session/recorded-sign-in';
import { downloads, ToolError } from '#recipes';
import { ToolRepository, versionIsGone } from '#services/catalog/tool.repository';
import { GoodResults, newestOfEach } from '#services/heals/good-results';
import { CaptureRepository } from '#services/job-records/capture.repository';
import { JobRepository } from '#services/job-records/job.repository';
import { Ancestry } from '#services/versions/ancestry';
import type { BuildSecrets } from '../builds/build-secrets.js';
import type { Compiler } from '../builds/stage.activities.js';
import { testTool } from '#engine/heal/examine';

/** Gathers what is known of a broken version, for the engine's stages. */
@Injectable()
export class Healers {
  constructor(
    private readonly jobs: JobRepository,
    private readonly captures: CaptureRepository,
    private readonly tools: ToolRepository,
    private readonly ancestry: Ancestry,
    private readonly results: GoodResults,
  ) {}

  async compilerOf(jobId: string, secrets: BuildSecrets): Promise<Compiler> {
    const { tool: name = '', change } = (await this.jobs.find(jobId)) ?? {};
    const broken = await this.tools.findActive(name);
    if (!broken || broken.id !== change?.basedOn) throw versionIsGone(name);
    const build = await this.ancestry.buildOf(broken);
    if (build) secrets.add(typedPasswords(build.request));
    const { definition: tool } = broken;
    if (tool.authority === 'write' || downloads(tool.recipe)) {
      if (!build) throw new ToolError('build_failed', 'The request of its build is no longer kept');
      const compiler = rebuilder(build.request);
      if (tool.authority === 'write') return compiler;
      const isWorking = async (context: BuildContext): Promise<boolean> => (await testTool(tool, context)).passed;
      return {
        ...compiler,
        capture: async (context) => ((await isWorking(context)) ? undefined : compiler.capture(context)),
      };
    }

    // Fixed at the first stage, so that the later ones see what the capture saw.
    let cause = await this.captures.requestOf<Partial<Pick<HealRequest, 'failure' | 'results'>>>(jobId);
    if (!cause.results) {
      const recent = await this.results.of({ name, definition: tool, login: broken.loginId ?? undefined });
      cause = { ...cause, results: newestOfEach([...recent, ...(build?.result ? [build.result] : [])]) };
      await this.captures.save(jobId, 'request', cause);
    }
    // A correction may have overruled the build's sample.
    const built = build && { ...build.request, ...(tool.corrections && { sample: undefined }) };
    return healer({ tool, built, results: cause.results!, failure: cause.failure });
  }
}

function healer(request: HealRequest): Compiler<HealCapture> {
  return {
    capture: async (context) => {
      const capture = await captureForHeal(request, context);
      if (!('isWorking' in capture)) return capture;
      context.report('The version works as it is, so there is nothing to heal');
      return undefined;
    },
    compile: (capture, evidence, context) => compileHeal(request, capture, evidence, context),
    validate: async (capture, draft, context) => validateHeal(request, await capture(), draft, context),
  };
}

/** A write cannot be tried and a download has no rows to go by, so they are built again: from its recording while that replays, and else by exploring. */
function rebuilder(given: BuildRequest): Compiler<{ request: BuildRequest; capture: Capture }> {
  // A file shows the request that the site took then, and would only give the same recipe again.
  const recorded = { ...given, traffic: undefined };
  return {
    capture: async (context) => {
      try {
        return { request: recorded, capture: await captureTask(recorded, context) };
      } catch (error) {
        const isOutdated = error instanceof ToolError && ['recording_failed', 'build_failed'].includes(error.code);
        if (!isOutdated || given.recording === undefined) throw error;
        context.report(`The recording no longer fits the site, which is explored instead: ${error.message}`);
        const request = { ...recorded, recording: undefined };
        return { request, capture: await captureTask(request, context) };
      }
    },
    compile: ({ request, capture }, evidence, context) => compileCapture(request, capture, evidence, context),
    validate: async (captured, draft, context) => validateDraft((await captured()).request, draft, context),
  };
}

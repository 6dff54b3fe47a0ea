import { Injectable } from '@nestjs/common';
import { captureForCorrection, compileCorrection, validateCorrection } from '#engine/correct/stages';
import type { CorrectionCapture } from '#engine/correct/types';
import { typedPasswords } from '#engine/session/recorded-sign-in';
import type { Correction } from '#recipes';
import { ToolRepository, versionIsGone } from '#services/catalog/tool.repository';
import { CaptureRepository } from '#services/job-records/capture.repository';
import type { Job } from '#services/domain/job';
import { Ancestry } from '#services/versions/ancestry';
import type { BuildSecrets } from './build-secrets.js';
import type { Compiler } from './stage.activities.js';

/** Gathers what is known of a version that is being corrected, for the engine's stages. */
@Injectable()
export class Correctors {
  constructor(
    private readonly captures: CaptureRepository,
    private readonly tools: ToolRepository,
    private readonly ancestry: Ancestry,
  ) {}

  async compilerOf({ id, tool = '', change }: Job, secrets: BuildSecrets): Promise<Compiler<CorrectionCapture>> {
    const [version] = await this.tools.versionsById(change ? [change.basedOn] : []);
    if (!version) throw versionIsGone(tool);
    const build = await this.ancestry.buildOf(version);
    if (build) secrets.add(typedPasswords(build.request));
    const built = build && {
      ...build.request,
      ...(!build.hasUsersSample && { sample: undefined }),
      ...(build.isOutdated && { recording: undefined, traffic: undefined }),
    };
    const request = { tool: version.definition, built, correction: await this.captures.requestOf<Correction>(id) };
    return {
      capture: (context) => captureForCorrection(request, context),
      compile: compileCorrection,
      validate: async (capture, draft, context) => validateCorrection(request, await capture(), draft, context),
    };
  }
}

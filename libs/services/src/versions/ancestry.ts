import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { areTwins } from '#engine/net/twins';
import { afterMoves, moveOfOrigin } from '#engine/spec/moves';
import type { BuildRequest } from '#engine/spec/types';
import type { GoodResult } from '#engine/heal/types';
import { standingReader } from '#engine/questions/standing-reader';
import { ToolRepository } from '../catalog/tool.repository.js';
import { CaptureRepository } from '../job-records/capture.repository.js';
import { JobRepository } from '../job-records/job.repository.js';
import { givesSameFields, takesSameInputs } from '../domain/version-shape.js';
import type { Version } from '../domain/version.js';

export interface Build {
  request: BuildRequest;
  /** Else it has none, or the tool's own rows. */
  hasUsersSample: boolean;
  /** What the example returned then, or after the latest correction, if that was with the version's login. */
  result?: GoodResult;
  /** The site has changed since, so its recording or file shows a site that is gone. */
  isOutdated: boolean;
}

/** Finds the build behind a version. Its request is kept for as long as the version that it published. */
@Injectable()
export class Ancestry {
  constructor(
    private readonly tools: ToolRepository,
    private readonly jobs: JobRepository,
    private readonly captures: CaptureRepository,
  ) {}

  /** Undefined if there is none, or an import has made another tool of it. */
  async buildOf({ tool, number, definition, buildJobId, loginId }: Version): Promise<Build | undefined> {
    if (!buildJobId) return undefined;
    const line = (await this.tools.versionsOf(tool)).filter((each) => each.buildJobId === buildJobId);
    const first = line.find(({ jobId }) => jobId === buildJobId);
    if (first?.definition.authority !== definition.authority) return undefined;
    const { site } = first.definition;
    if (site !== definition.site && !areTwins(new URL(site), new URL(definition.site))) return undefined;
    if (!takesSameInputs(first.definition, definition)) return undefined;
    if (definition.authority === 'read' && !givesSameFields(first.definition, definition)) return undefined;

    const asked = (await this.captures.find(buildJobId, 'request')) as BuildRequest | undefined;
    if (!asked) return undefined;
    const isMoved = new URL(asked.url).origin !== definition.site;
    const request = isMoved ? afterMoves(asked, [moveOfOrigin(asked.url, definition.site)]) : asked;
    const isCorrectedAlike = (each: Version): boolean =>
      each.reason === 'correction' && isDeepStrictEqual(each.definition.corrections, definition.corrections);
    const latest = line.find(isCorrectedAlike) ?? first;
    const rows = latest.loginId === loginId ? (await this.jobs.find(latest.jobId!))?.report?.rows : undefined;
    const [input] = latest.definition.examples;
    const reader = standingReader((await this.jobs.find(buildJobId))?.questions ?? [], request.reader);
    return {
      // The site may have changed since it was proposed, or a correction may speak against it.
      request: { ...request, reader: reader && { ...reader, isGuess: true } },
      hasUsersSample: first.reason === 'build' && request.sample !== undefined,
      result: input && rows?.length ? { input, rows } : undefined,
      isOutdated: line.some((each) => each.reason === 'heal' && each.number <= number),
    };
  }
}

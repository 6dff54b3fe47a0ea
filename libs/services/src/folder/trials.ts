import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { ToolDefinition } from '#recipes';
import { type Caller, ownerOf } from '../domain/policy.js';
import { ServiceError } from '../errors.js';
import { objectionToTest } from '../heals/tool-tests.js';
import { BuildQueue } from '../temporal/build-queue.js';
import { CaptureRepository } from '../job-records/capture.repository.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { isChain } from '../domain/version.js';
import { asJson } from './as-json.js';
import type { ToolStep } from './plan.js';

/** The request of an edit's job. */
export interface EditRequest {
  definition: ToolDefinition;
  /** The job ends when the tool has passed, and publishes nothing. `in_use` also holds it to the checks that it has. */
  trial?: 'new' | 'in_use';
}

/** The site may have changed since. */
const TRIAL_HOLDS_MS = 6 * 3600_000;

/** Why a step's tool is not tried on its site. */
export function objectionToTrial({ tool, version }: ToolStep): string | undefined {
  if (!version || isChain(version.definition)) return 'A chain is held to its parts.';
  return objectionToTest({ tool, definition: version.definition });
}

/** Takes a folder's tools through the gate on the live site, and keeps what passed until it is published. */
@Injectable()
export class Trials {
  constructor(
    private readonly jobs: JobRepository,
    private readonly captures: CaptureRepository,
    private readonly queue: BuildQueue,
  ) {}

  async start(caller: Caller, step: ToolStep): Promise<Job> {
    const objection = step.problem ?? objectionToTrial(step);
    if (objection) throw new ServiceError('invalid_input', `${step.path} cannot be tried. ${objection}`);
    const order = { kind: 'edit', request: requestOf(step), owner: ownerOf(caller) } as const;
    const job = await this.jobs.createFor({ tool: step.tool, loginId: step.version!.loginId }, order);
    await this.queue.start(job, () => this.jobs.remove(job.id));
    return job;
  }

  /** The tool with the checks that it has learned, if that job has passed this very one. */
  async passed(step: ToolStep, jobId = ''): Promise<ToolDefinition> {
    const job = await this.jobs.find(jobId);
    const isFor = job?.tool === step.tool && (job.login ?? null) === step.version!.loginId;
    const holds = isFor && job.status === 'succeeded' && Date.now() - Number(job.endedAt) < TRIAL_HOLDS_MS;
    if (holds && isDeepStrictEqual(await this.captures.find(jobId, 'request'), requestOf(step)))
      return (await this.captures.get(jobId, 'validated')).tool;
    throw new ServiceError('conflict', `${step.path} has not passed a trial as it is now, so nothing was applied.`);
  }
}

function requestOf({ version }: ToolStep): EditRequest {
  return asJson({ definition: version!.definition as ToolDefinition, trial: version!.isNew ? 'new' : 'in_use' });
}

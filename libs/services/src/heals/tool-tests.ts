import { Injectable } from '@nestjs/common';
import { examplesOf } from '#engine/heal/schemas';
import { type Caller, isAnothers } from '../domain/policy.js';
import { ToolRepository } from '../catalog/tool.repository.js';
import { ServiceError } from '../errors.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import type { Version } from '../domain/version.js';
import { StateRepository } from './state.repository.js';

/** Starts the jobs that run a read tool's examples against its site. */
@Injectable()
export class ToolTests {
  constructor(
    private readonly states: StateRepository,
    private readonly tools: ToolRepository,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
  ) {}

  /** Gives the test that is running, if there is one. */
  async start(version: Version): Promise<Job> {
    const objection = objectionToTest(version);
    if (objection) throw new ServiceError('invalid_input', objection);
    const opened = await this.states.withLock(version.tool, async ({ transaction }) => {
      const last = await this.jobs.latest(version.tool, 'test', transaction);
      if (last && !last.endedAt) return { job: last, isNew: false };
      return { job: await this.jobs.createFor(version, { kind: 'test', request: {} }, transaction), isNew: true };
    });
    if (!opened) throw new ServiceError('unknown_tool', `There is no tool named "${version.tool}".`);
    if (opened.isNew) await this.queue.start(opened.job, () => this.jobs.remove(opened.job.id));
    return opened.job;
  }

  async startForSite(caller: Caller, origin: string): Promise<Job[]> {
    const jobs: Job[] = [];
    for (const version of await this.tools.versionsById(await this.tools.activeVersionIds())) {
      const isOpen = version.definition.site === origin && !isAnothers(caller, version);
      if (isOpen && !objectionToTest(version)) jobs.push(await this.start(version));
    }
    return jobs;
  }
}

export function objectionToTest({ tool, definition }: Pick<Version, 'tool' | 'definition'>): string | undefined {
  if (definition.authority !== 'read') return `${tool} is a write tool, and a test would change the site.`;
  if (definition.isDestructive) return `${tool} is destructive, and never runs without an approval.`;
  if (definition.marksRecords) return `${tool} changes the records that it opens, and so would a test.`;
  return examplesOf(definition).length === 0 ? `${tool} has no examples to be tested with.` : undefined;
}

import { Injectable } from '@nestjs/common';
import { type Caller, isAnothers, may } from '../domain/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { standingOfChain } from '../chains/standing.js';
import { Config } from '../config/config.js';
import { ServiceError, withoutQuotes } from '../errors.js';
import type { Job, JobKind } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { JobsService } from '../jobs/jobs.service.js';
import { workflowsUrl } from '../temporal/temporal-ui.js';
import { Ancestry } from '../versions/ancestry.js';
import { isChain } from '../domain/version.js';
import { VersionsService } from '../versions/versions.service.js';
import { Heals } from '../heals/heals.js';
import { type Health, healthOf, isBackingOff, type Problem, problemOf } from '../domain/health.js';
import { ToolStates } from '../heals/tool-states.js';
import { objectionToTest, ToolTests } from '../heals/tool-tests.js';

export interface HealthReport {
  tool: string;
  version: number;
  health: Health;
  isPinned: boolean;
  problem?: Problem;
  degradedAt?: Date;
  nextHealAt?: Date;
  lastHeal?: Job;
  lastTest?: Job;
  workflowsUrl?: string;
}

/** A builder's care of a tool's health. */
@Injectable()
export class HealthService {
  constructor(
    private readonly config: Config,
    private readonly versions: VersionsService,
    private readonly ancestry: Ancestry,
    private readonly states: ToolStates,
    private readonly heals: Heals,
    private readonly tests: ToolTests,
    private readonly sites: SiteRepository,
    private readonly jobs: JobRepository,
    private readonly views: JobsService,
    private readonly catalog: Catalog,
  ) {}

  async report(caller: Caller, tool: string): Promise<HealthReport> {
    const active = await this.versions.inUse(tool);
    await this.heals.settle(tool);
    await this.states.refresh();
    const state = this.states.find(tool);
    const problem = problemOf(state);
    return {
      tool,
      version: active.number,
      health: healthOf(state),
      isPinned: state?.isPinned ?? false,
      problem: problem && isAnothers(caller, active) ? withoutQuotes(problem) : problem,
      degradedAt: state?.degradedAt ?? undefined,
      ...(isChain(active.definition) && standingOfChain(caller, this.catalog.getTool(tool), this.catalog, this.states)),
      nextHealAt: state && !state.isPinned && isBackingOff(state) ? state.healAfter! : undefined,
      lastHeal: await this.latest(caller, tool, 'heal'),
      lastTest: await this.latest(caller, tool, 'test'),
      workflowsUrl: may(caller, 'admin') ? workflowsUrl(this.config, tool) : undefined,
    };
  }

  async heal(caller: Caller, tool: string): Promise<Job> {
    const version = await this.versions.active(tool);
    const { authority, isDestructive } = version.definition;
    if (authority === 'read' && isDestructive) throw new ServiceError('invalid_input', objectionToTest(version)!);
    if (authority === 'write' && !(await this.ancestry.buildOf(version))) {
      const detail = `${tool} was imported, and a write tool is healed from the request of its build. Build it again.`;
      throw new ServiceError('invalid_input', detail);
    }
    const job = await this.heals.startNow(tool);
    if (!job) throw new ServiceError('unknown_tool', `There is no tool named "${tool}".`);
    return this.views.shownTo(caller, job);
  }

  async test(caller: Caller, tool: string): Promise<Job> {
    return this.views.shownTo(caller, await this.tests.start(await this.versions.active(tool)));
  }

  async testSite(caller: Caller, id: string): Promise<Job[]> {
    const site = await this.sites.find(id);
    if (!site) throw new ServiceError('not_found', `There is no site with the id "${id}".`);
    return (await this.tests.startForSite(caller, site.origin)).map((job) => this.views.shownTo(caller, job));
  }

  private async latest(caller: Caller, tool: string, kind: JobKind): Promise<Job | undefined> {
    const job = await this.jobs.latest(tool, kind);
    return job && this.views.shownTo(caller, job);
  }
}

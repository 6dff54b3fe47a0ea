import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { correctionsAfter } from '#engine/spec/corrections';
import type { Correction } from '#recipes';
import { Owners } from '../access/owners.js';
import { type Caller, demandDroplet, demandNotAnothers, demandReach, ownerOf, personOf } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { Catalog } from '../catalog/catalog.js';
import { splitName } from '../domain/names.js';
import { toolIsPinned, ToolRepository } from '../catalog/tool.repository.js';
import { Config } from '../config/config.js';
import { ServiceError, toolIsOff } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { JobsService } from '../jobs/jobs.service.js';
import type { Version } from '../domain/version.js';
import { VersionsService } from '../versions/versions.service.js';
import { checkCorrection } from './check-correction.js';
import { demandSharedRows } from './shared-rows.js';

/** Every later version is tried on each. */
const MAX_CORRECTIONS = 50;

export interface KeptCorrection extends Correction {
  /** The first that had it. */
  version: number;
}

@Injectable()
export class CorrectionsService {
  constructor(
    private readonly config: Config,
    private readonly audit: Audit,
    private readonly catalog: Catalog,
    private readonly owners: Owners,
    private readonly versions: VersionsService,
    private readonly tools: ToolRepository,
    private readonly states: ToolStates,
    private readonly jobs: JobRepository,
    private readonly views: JobsService,
    private readonly queue: BuildQueue,
  ) {}

  async start(caller: Caller, tool: string, given: Partial<Correction>): Promise<Job> {
    const active = await this.correctable(caller, tool);
    const { definition } = active;
    if (definition.authority !== 'read' || definition.isDestructive)
      throw new ServiceError('invalid_input', `${tool} changes the site, and has no rows to correct.`);
    if (this.states.find(tool)?.isPinned) throw toolIsPinned(tool);
    const correction = checkCorrection(definition, given);
    if (correctionsAfter(definition, correction).length > MAX_CORRECTIONS)
      throw new ServiceError('conflict', `${tool} has ${MAX_CORRECTIONS} corrections. Build it again, with a sample.`);

    const current = this.catalog.getTool(tool);
    const isAsCaller = this.catalog.rulesOf(current.droplet).actsAs === 'caller' && !active.privateTo;
    const isPrivate = isAsCaller && personOf(caller).ownLogins.some(({ site }) => site === definition.site);
    if (isPrivate) await demandSharedRows(current, correction, this.config.callLimitMs);

    const note = `${caller.kind === 'app' ? 'The app that built it' : caller.name} corrected its rows.`;
    const job = await this.jobs.createFor(active, {
      kind: 'correction',
      change: { reason: 'correction', note, basedOn: active.id },
      request: correction,
      owner: { ...ownerOf(caller), isPrivate, maxOpen: this.config.limits.maxOpenBuilds },
    });
    await this.queue.start(job, () => this.jobs.remove(job.id));
    await this.audit.record(caller, 'tool.edited', { tool, reason: 'correction', job: job.id });
    return this.views.shownTo(caller, job);
  }

  /** Oldest first. */
  async list(caller: Caller, tool: string): Promise<KeptCorrection[]> {
    const { definition, number } = await this.correctable(caller, tool);
    const versions = await this.tools.versionsOf(tool);
    const rowsOf = ({ rows = [], notRows = [] }: Correction): object[] => [...rows, ...notRows];
    // A later one may have taken some of its rows back.
    const isFrom = (kept: Correction, made: Correction): boolean =>
      isDeepStrictEqual(kept.input, made.input) &&
      rowsOf(kept).every((row) => rowsOf(made).some((each) => isDeepStrictEqual(each, row)));
    return (definition.corrections ?? []).map((kept) => {
      const first = versions.findLast((each) => each.definition.corrections?.some((made) => isFrom(kept, made)));
      return { ...kept, version: first?.number ?? number };
    });
  }

  /** The version in use, unless the caller is an app that has not built it, or the operator has switched it off. */
  private async correctable(caller: Caller, tool: string): Promise<Version> {
    demandDroplet(caller, splitName(tool).droplet);
    demandReach(caller, tool);
    demandNotAnothers(caller, this.catalog.getTool(tool));
    if (caller.kind === 'person') return this.versions.active(tool);
    const { enabled } = this.catalog.switchesOf(caller, this.catalog.getTool(tool));
    const versions = await this.tools.versionsOf(tool);
    const made = versions.find(({ reason, jobId }) => reason === 'build' || (reason === 'import' && !jobId));
    const build = made?.jobId ? await this.jobs.find(made.jobId) : undefined;
    if (build?.clientId !== caller.id)
      throw new ServiceError('forbidden', 'An app may correct only the tools that it has built.');
    if (!enabled) throw toolIsOff(tool);
    const active = await this.versions.active(tool);
    if (active.loginId) await this.owners.demandLoginOfTool(caller, active.loginId);
    return active;
  }
}

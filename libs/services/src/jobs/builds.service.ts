import { Injectable } from '@nestjs/common';
import type { BuildRequest } from '#engine/spec/types';
import { type Caller, clientIdOf, demandDroplet, demandLogin, may } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { MAX_TOOLS_PER_DROPLET } from '../catalog/droplet.js';
import { checkName, deriveDropletId, deriveName, fullName, type ToolName } from '../catalog/names.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { dropletIsFull, nameIsTaken, toolIsPinned } from '../catalog/tool.repository.js';
import { Config } from '../config.js';
import { ToolStates } from '../heals/tool-states.js';
import { Sessions } from '../vault/sessions.js';
import { BuildQueue } from './build-queue.js';
import { type BuildSources, readSources } from './build-sources.js';
import type { Job } from './job.js';
import { JobRepository } from './job.repository.js';
import { assertReachable, originsNamedIn } from './named-origins.js';

export interface BuildOrder extends BuildSources, Partial<ToolName> {
  login?: string;
}

@Injectable()
export class BuildsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly sites: SiteRepository,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
    private readonly sessions: Sessions,
    private readonly states: ToolStates,
    private readonly config: Config,
  ) {}

  /** Refuses at once what can be refused without visiting the site. */
  async start(caller: Caller, { droplet, name, login, ...sources }: BuildOrder): Promise<Job> {
    const { request, found } = readSources(sources);
    if (login !== undefined) {
      demandLogin(caller, login);
      await this.sessions.check(login, new URL(request.url).origin);
    }
    const isOperator = may(caller, 'operator');
    const origins = originsNamedIn(request);
    if (!isOperator) assertReachable(origins, await this.sites.networkPolicy());

    // A name that nobody chose never replaces a tool: two tasks can begin with the same words.
    const mayReplace = isOperator && name !== undefined;
    const tool = this.chooseName(caller, request, { droplet, name }, mayReplace);
    if (isOperator) await this.sites.allow(origins);

    const job = await this.jobs.create(
      { tool, mayReplace, clientId: clientIdOf(caller), login: login ?? found },
      { ...request, isFromApp: !isOperator },
      this.config.limits.maxOpenBuilds,
    );
    await this.queue.start(job, () => this.jobs.remove(job.id));
    return job;
  }

  /** Publishing checks again, since the name can be taken while the build runs. */
  private chooseName(caller: Caller, request: BuildRequest, given: Partial<ToolName>, mayReplace: boolean): string {
    const droplet = given.droplet ?? deriveDropletId(new URL(request.url));
    demandDroplet(caller, droplet);
    const isTaken = (name: string): boolean => this.catalog.findTool(fullName({ droplet, name })) !== undefined;
    const name = given.name ?? deriveName(request.task, isTaken);
    checkName({ droplet, name });
    this.catalog.checkTakesRecipes(droplet);

    const tool = fullName({ droplet, name });
    const toolCount = this.catalog.findDroplet(droplet)?.tools.length ?? 0;
    if (isTaken(name) && !mayReplace) throw nameIsTaken(tool);
    if (this.states.find(tool)?.isPinned) throw toolIsPinned(tool);
    if (!isTaken(name) && toolCount >= MAX_TOOLS_PER_DROPLET) throw dropletIsFull(droplet);
    return tool;
  }
}

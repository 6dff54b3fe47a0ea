import { Injectable } from '@nestjs/common';
import { type Caller, clientIdOf, demandDroplet, demandLogin, may } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { MAX_TOOLS_PER_DROPLET } from '../catalog/droplet.js';
import { checkName, deriveDropletId, deriveName, fullName, nameFault, type ToolName } from '../catalog/names.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { dropletIsFull, nameIsTaken, toolIsPinned } from '../catalog/tool.repository.js';
import { Config } from '../config.js';
import { ServiceError } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import { Sessions } from '../vault/sessions.js';
import { BuildQueue } from './build-queue.js';
import { type BuildSources, readSources } from './build-sources.js';
import type { Job } from './job.js';
import { JobRepository } from './job.repository.js';
import { JobsService } from './jobs.service.js';
import { assertReachable, originsNamedIn } from './named-origins.js';

export interface BuildOrder extends BuildSources, Partial<ToolName> {
  login?: string;
  /** `false` keeps the operator's build from replacing a tool that has its name. */
  replace?: boolean;
}

@Injectable()
export class BuildsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly sites: SiteRepository,
    private readonly jobs: JobRepository,
    private readonly views: JobsService,
    private readonly queue: BuildQueue,
    private readonly sessions: Sessions,
    private readonly states: ToolStates,
    private readonly config: Config,
  ) {}

  /** Refuses at once what can be refused without visiting the site. */
  async start(caller: Caller, { droplet, name, login, replace, ...sources }: BuildOrder): Promise<Job> {
    const { request, found } = readSources(sources);
    if (login !== undefined) {
      demandLogin(caller, login);
      await this.sessions.check(login, new URL(request.url).origin);
    }
    const isOperator = may(caller, 'operator');
    const origins = originsNamedIn(request);
    if (!isOperator) assertReachable(origins, await this.sites.networkPolicy());

    // A name that nobody chose never replaces a tool: two tasks can begin with the same words.
    const mayReplace = isOperator && name !== undefined && replace !== false;
    const given = { droplet: droplet ?? deriveDropletId(new URL(request.url)), name };
    this.checkPlace(caller, given, mayReplace);
    const chooseTool = (claimed: Set<string>): string => {
      const full = (each: string): string => fullName({ ...given, name: each });
      return full(
        name ?? deriveName(request.task, (each) => claimed.has(full(each)) || !!nameFault(each, given.droplet)),
      );
    };
    if (isOperator) await this.sites.allow(origins);

    const job = await this.jobs.create(
      { chooseTool, mayReplace, clientId: clientIdOf(caller), login: login ?? found },
      { ...request, isFromApp: !isOperator },
      this.config.limits.maxOpenBuilds,
    );
    await this.queue.start(job, () => this.jobs.remove(job.id));
    return this.views.shownTo(caller, job);
  }

  /** Publishing checks again, since the name can be taken while the build runs. */
  private checkPlace(caller: Caller, { droplet, name }: { droplet: string; name?: string }, mayReplace: boolean): void {
    demandDroplet(caller, droplet);
    checkName({ droplet, name: name ?? 'any' });
    this.catalog.checkTakesRecipes(droplet);

    const taken = name === undefined ? undefined : this.catalog.findTool(fullName({ droplet, name }));
    if (!taken) {
      if ((this.catalog.findDroplet(droplet)?.tools.length ?? 0) >= MAX_TOOLS_PER_DROPLET) throw dropletIsFull(droplet);
      return;
    }
    if (!may(caller, 'operator')) throw nameIsTaken(taken.name);
    if (this.states.find(taken.name)?.isPinned) throw toolIsPinned(taken.name);
    if (mayReplace) return;
    throw new ServiceError(
      'needs_confirmation',
      `A tool named ${taken.name} exists: "${taken.title}". This build would take its place, also for its apps and watches.`,
    );
  }
}

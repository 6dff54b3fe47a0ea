import { Injectable } from '@nestjs/common';
import type { BuildRequest } from '#engine/spec/types';
import {
  type Caller,
  demandDroplet,
  demandLogin,
  demandReach,
  demandWholeDroplet,
  may,
  ownerOf,
  personOf,
} from '../domain/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { MAX_TOOLS_PER_DROPLET } from '../domain/droplet.js';
import { checkName, deriveDropletId, deriveName, fullName, nameFault, splitName } from '../domain/names.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { dropletIsFull, nameIsTaken, toolIsPinned } from '../catalog/tool.repository.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import { Sessions } from '../logins/sessions.js';
import {
  answersThatHold,
  type BuildChanges,
  type BuildOrder,
  type BuildPlan,
  changedPlan,
  differencesOf,
  type FileKind,
  mustStartAfresh,
  orderOf,
  planOf,
} from '../job-records/build-plan.js';
import { BuildQueue } from '../temporal/build-queue.js';
import { CaptureRepository, type FirstArtifacts } from '../job-records/capture.repository.js';
import type { Job } from '../domain/job.js';
import { JobRepository, type NewJob } from '../job-records/job.repository.js';
import { JobsService } from './jobs.service.js';
import { assertReachable, originsNamedIn, withOwnTraffic } from '../job-records/named-origins.js';

/** What a build takes over from the one that it goes on from. */
type Inheritance = Pick<NewJob, 'resumes' | 'answered'> & Pick<FirstArtifacts, 'capture' | 'screenshot'>;

@Injectable()
export class BuildsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly sites: SiteRepository,
    private readonly jobs: JobRepository,
    private readonly captures: CaptureRepository,
    private readonly views: JobsService,
    private readonly queue: BuildQueue,
    private readonly sessions: Sessions,
    private readonly states: ToolStates,
    private readonly config: Config,
  ) {}

  async start(caller: Caller, order: BuildOrder): Promise<Job> {
    return this.launch(caller, planOf(order));
  }

  /** A new build with the changes, which does not repeat what the earlier one has settled. */
  async resume(caller: Caller, id: string, changes: BuildChanges): Promise<Job> {
    const job = await this.buildOf(caller, id);
    if (job.status !== 'failed' && job.status !== 'cancelled') {
      const state = job.endedAt ? 'has succeeded' : `is ${job.status}`;
      throw new ServiceError('conflict', `This build ${state}. Only one that failed or was cancelled can go on.`);
    }
    const earlier = await this.planBehind(job);
    const plan = changedPlan(earlier, changes);
    const differences = differencesOf(earlier, plan);
    if (mustStartAfresh(job, differences)) return this.launch(caller, plan, { resumes: id });
    const answered = answersThatHold(job.questions, differences);
    // The capture stage knows whether these still serve.
    const [capture, screenshot] = [await this.captures.find(id, 'capture'), await this.captures.find(id, 'screenshot')];
    return this.launch(caller, plan, { resumes: id, answered, capture, screenshot });
  }

  /** What a build was asked. Of its file, which may hold secrets, it gives only the kind. */
  async requestOf(caller: Caller, id: string): Promise<BuildOrder & { file?: FileKind }> {
    const plan = await this.planBehind(await this.buildOf(caller, id));
    return { ...orderOf(plan), file: plan.terms.file };
  }

  private async buildOf(caller: Caller, id: string): Promise<Job> {
    const job = await this.views.own(caller, id);
    if (job.kind === 'build' && !job.change) return job;
    throw new ServiceError('conflict', 'This job was not started as a build. Start it again as it was started before.');
  }

  private async planBehind({ id, tool = '', login, mayReplace = false }: Job): Promise<BuildPlan> {
    const request = (await this.captures.find(id, 'request')) as BuildRequest | undefined;
    if (!request) throw new ServiceError('conflict', "This build's request is no longer kept. Start a new build.");
    const terms = await this.captures.find(id, 'terms');
    if (terms) return { request, terms };
    // Terms are not kept for every build: one that succeeds drops them.
    const file = request.recording !== undefined ? 'recording' : request.traffic && 'har';
    return { request, terms: { ...splitName(tool), replace: mayReplace, login, file } };
  }

  /** Refuses at once what can be refused without visiting the site. */
  private async launch(caller: Caller, plan: BuildPlan, inherited: Inheritance = {}): Promise<Job> {
    const { terms } = plan;
    let { request } = plan;
    const { droplet, name, login, replace, found, unvouched = [] } = terms;
    const { resumes, answered, ...artifacts } = inherited;
    if (login !== undefined) {
      demandLogin(caller, login);
      request = await this.sessions.checkStart(login, request);
      // An admin who goes on from an app's build has not vouched for its file.
      if (!may(caller, 'admin') || request.isFromApp) request = withOwnTraffic(request);
    }
    const [isBuilder, isAdmin] = [may(caller, 'builder'), may(caller, 'admin')];
    const origins = originsNamedIn(request);
    if (!isAdmin) assertReachable(origins, await this.sites.networkPolicy());

    // A name that nobody chose never replaces a tool: two tasks can begin with the same words.
    const mayReplace = isBuilder && name !== undefined && replace !== false;
    const given = { droplet: droplet ?? deriveDropletId(new URL(request.url)), name };
    this.checkPlace(caller, given, mayReplace);
    const chooseTool = (claimed: Set<string>): string => {
      const full = (each: string): string => fullName({ ...given, name: each });
      return full(
        name ??
          deriveName(
            request.task,
            given.droplet,
            (each) => claimed.has(full(each)) || !!nameFault(each, given.droplet),
          ),
      );
    };
    if (isAdmin) await this.sites.allow(origins.filter((origin) => !unvouched.includes(origin)));

    // Only an admin shares a login, so one that anybody else's file holds is personal.
    const person = personOf(caller);
    const brought = found && { ...found, userId: may(person, 'admin') ? undefined : person.id };
    const job = await this.jobs.create(
      { chooseTool, mayReplace, ...ownerOf(caller), login: login ?? brought, resumes, answered },
      {
        ...artifacts,
        request: { ...request, isFromApp: !isAdmin || request.isFromApp === true },
        terms: { ...terms, replace: isBuilder && replace },
      },
      this.config.limits.maxOpenBuilds,
    );
    await this.queue.start(job, () => this.jobs.remove(job.id));
    return this.views.shownTo(caller, job);
  }

  /** Publishing checks again, since the name can be taken while the build runs. */
  private checkPlace(caller: Caller, { droplet, name }: { droplet: string; name?: string }, mayReplace: boolean): void {
    demandDroplet(caller, droplet);
    if (name === undefined) demandWholeDroplet(caller, droplet);
    else demandReach(caller, fullName({ droplet, name }));
    checkName({ droplet, name: name ?? 'any' });
    this.catalog.checkTakesRecipes(droplet);

    const taken = name === undefined ? undefined : this.catalog.findTool(fullName({ droplet, name }));
    if (!taken) {
      if ((this.catalog.findDroplet(droplet)?.tools.length ?? 0) >= MAX_TOOLS_PER_DROPLET) throw dropletIsFull(droplet);
      return;
    }
    if (!may(caller, 'builder')) throw nameIsTaken(taken.name);
    if (this.states.find(taken.name)?.isPinned) throw toolIsPinned(taken.name);
    if (mayReplace) return;
    throw new ServiceError(
      'needs_confirmation',
      `A tool named ${taken.name} exists: "${taken.title}". This build would take its place, also for its apps and watches.`,
    );
  }
}

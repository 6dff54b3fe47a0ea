import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { JsonObject } from '#recipes';
import { type Caller, demand } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { Catalog } from '../catalog/catalog.js';
import { Config } from '../config/config.js';
import { AdvisoryLock } from '../database/advisory-lock.js';
import { ServiceError } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import type { Job } from '../domain/job.js';
import { LoginRepository } from '../access/login.repository.js';
import { type Agreement, Agreements } from './agreements.js';
import { dropletAt, parseFolder, parseHomes, pathOfDroplet, SITES_PATH, toolAt } from './files.js';
import { Holdings } from './holdings.js';
import { Places, type Site } from './places.js';
import { type FolderOrder, type Plan, stepsOf } from './plan.js';
import { Planner } from './planner.js';
import { Publisher } from './publisher.js';
import { Trials } from './trials.js';

export interface Exported {
  /** By path. */
  files: Record<string, object>;
  /** The paths of what a folder once had, and has been deleted here. */
  removed: string[];
  leftOut: { path: string; reason: string }[];
}

/** Keeps this environment's tools in a folder of files, and brings a folder's tools here. For admins. */
@Injectable()
export class FolderService {
  constructor(
    private readonly config: Config,
    private readonly database: DataSource,
    private readonly audit: Audit,
    private readonly catalog: Catalog,
    private readonly states: ToolStates,
    private readonly logins: LoginRepository,
    private readonly agreements: Agreements,
    private readonly holdings: Holdings,
    private readonly planner: Planner,
    private readonly trials: Trials,
    private readonly publisher: Publisher,
  ) {}

  /** `sitesFile` is the one that the folder has, whose names stay. */
  export(caller: Caller, sitesFile?: JsonObject, withChoices?: boolean): Promise<Exported> {
    return this.alone(async () => {
      const homes = sitesFile ? parseHomes(sitesFile) : new Map<string, string>();
      const { places, agreed } = await this.remembered(caller, homes);
      const { droplets, tools, watches, withheld } = await this.holdings.read(caller, places, agreed, withChoices);
      const sites = new Map(places.bindings.sites.map((site) => [site.name, site]));
      for (const [path, tool] of tools) {
        const clash = withheld.has(path) ? undefined : addHomes(tool.sites, sites, homes);
        if (clash) withheld.set(path, clash);
      }
      const all = new Map<string, Agreement>([...droplets, ...tools, ...watches]);
      const filled = new Set([...tools.keys()].filter((path) => !withheld.has(path)).map(dropletAt));
      const written = [...all].filter(([path]) => !withheld.has(path) && filled.has(dropletAt(path)));

      // A later export may never be committed, so only applying the folder shows that it has a change.
      await this.database.transaction(async (transaction) => {
        for (const [path, { file, digest, sites, watchId }] of written) {
          const before = agreed.get(path);
          if (!before || before.watchId !== watchId)
            await this.agreements.save(path, { file, digest, sites, watchId }, transaction);
        }
        await this.agreements.save(SITES_PATH, places.bindings, transaction);
        await this.audit.record(caller, 'folder.exported', { files: written.length }, transaction);
      });
      const files = written.map(([path, { file }]) => [path, file] as const);
      const hasFiles = new Set([...withheld.keys()].map((path) => pathOfDroplet(dropletAt(path))));
      return {
        files: { [SITES_PATH]: { format: 1, sites: byKey([...homes]) }, ...byKey(files) },
        removed: [...agreed.keys()]
          .filter((path) => !all.has(path) && !withheld.has(path) && !hasFiles.has(path))
          .sort(),
        leftOut: Array.from(withheld, ([path, reason]) => ({ path, reason })),
      };
    });
  }

  async plan(caller: Caller, order: FolderOrder): Promise<Plan> {
    const folder = parseFolder(order.files);
    const { places, agreed } = await this.remembered(caller, folder.homes);
    const logins = new Set([...folder.tools.values(), ...folder.watches.values()].map(({ login }) => login));
    const tools = new Set([...folder.tools.keys()].map(toolAt));
    for (const [name, address] of Object.entries(order.sites ?? {})) places.bindSite(name, address);
    if (order.sitesAsWritten) places.bindOthersAsWritten();
    for (const [name, login] of Object.entries(order.logins ?? {})) {
      demandKnown(logins.has(name), 'login', name);
      places.bindLogin(name, login);
    }
    for (const tool of Object.keys(order.examples ?? {})) demandKnown(tools.has(tool), 'tool', tool);
    for (const key of Object.keys(order.webhooks ?? {}))
      demandKnown(folder.watches.has(`droplets/${key.replace('/', '/watches/')}.json`), 'watch', key);
    // The names that this gives to other sites and logins are not kept.
    const held = await this.holdings.read(caller, places.copy(), agreed);
    return this.planner.plan({ caller, order, folder, places, held, agreed });
  }

  /** Tries tools as the plan would leave them. No trial publishes, heals or allows anything. */
  async startTrials(caller: Caller, order: FolderOrder, tools: string[]): Promise<Job[]> {
    const steps = new Map((await this.plan(caller, order)).tools.map((step) => [step.tool, step]));
    for (const tool of tools) demandKnown(steps.has(tool), 'tool', tool);
    const jobs: Job[] = [];
    for (const tool of new Set(tools)) jobs.push(await this.trials.start(caller, steps.get(tool)!));
    return jobs;
  }

  /** Plans again, since a heal may have come in between. `trials` has the job of each tool that gets a version. */
  apply(
    caller: Caller,
    order: FolderOrder,
    trials: Record<string, string>,
  ): Promise<{ plan: Plan; secrets: Map<string, string> }> {
    return this.alone(async () => {
      const plan = await this.plan(caller, order);
      const stuck = stepsOf(plan).find(({ problem }) => problem);
      if (stuck) throw new ServiceError('conflict', `Nothing was applied. ${stuck.path}: ${stuck.problem}`);
      return { plan, secrets: await this.publisher.publish(caller, plan, trials) };
    });
  }

  private async remembered(
    caller: Caller,
    homes: Map<string, string>,
  ): Promise<{ places: Places; agreed: Map<string, Agreement> }> {
    demand(caller, 'admin');
    await Promise.all([this.catalog.refresh(), this.states.refresh()]);
    const [{ bindings, agreed }, logins] = await Promise.all([this.agreements.all(), this.logins.all()]);
    const shared = logins.filter(({ userId }) => !userId);
    return { places: new Places(bindings, new Map(homes), shared), agreed };
  }

  private async alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const lock = await AdvisoryLock.open(this.config.databaseUrl, 'folder');
    try {
      if (await lock.tryToTake()) return await work();
      const remedy = { action: 'try_again' } as const;
      throw new ServiceError('conflict', 'Another folder is being exported or applied.', { remedy });
    } finally {
      await lock.close();
    }
  }
}

/** Notes a tool's sites for `sites.json`, or says why the files could not tell one of them from another site. */
function addHomes(ofTool: Site[], present: Map<string, Site>, homes: Map<string, string>): string | undefined {
  for (const { name, address } of ofTool) {
    const site = present.get(name);
    if (!site) return `${SITES_PATH} has another site under the name ${name}. Apply the folder first.`;
    const other = [...present.values()].find((each) => each.name !== name && each.home === site.home);
    if (other && site.address === site.home)
      return `It asks ${address}, which in the files stands for ${other.address}.`;
    homes.set(name, site.home);
  }
  return undefined;
}

function byKey<Value>(entries: (readonly [string, Value])[]): Record<string, Value> {
  return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

function demandKnown(isKnown: boolean, kind: string, name: string): void {
  if (!isKnown) throw new ServiceError('invalid_input', `The folder has no ${kind} "${name.slice(0, 100)}".`);
}

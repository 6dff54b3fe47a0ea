import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { type Caller, personOf } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { Catalog } from '../catalog/catalog.js';
import { DropletRepository } from '../catalog/droplet.repository.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { ToolRepository } from '../catalog/tool.repository.js';
import { ToolEntity } from '../database/entities/catalog.entities.js';
import { failureOf } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import { type AnyDefinition, isChain } from '../domain/version.js';
import { WatchesService } from '../watches/watches.service.js';
import { Agreements } from './agreements.js';
import { type DropletFile, dropletAt, SITES_PATH } from './files.js';
import { digestOf } from './holdings.js';
import { isWritten, type Plan, type Step, type ToolStep, type WatchStep } from './plan.js';
import { objectionToTrial, Trials } from './trials.js';

interface Tried {
  definition: AnyDefinition;
  jobId: string | null;
}

/** Carries out a plan that has no problem. */
@Injectable()
export class Publisher {
  constructor(
    private readonly database: DataSource,
    private readonly audit: Audit,
    private readonly catalog: Catalog,
    private readonly states: ToolStates,
    private readonly tools: ToolRepository,
    private readonly droplets: DropletRepository,
    private readonly sites: SiteRepository,
    private readonly watches: WatchesService,
    private readonly agreements: Agreements,
    private readonly trials: Trials,
  ) {}

  /**
   * Tools and droplets change together or not at all. A watch needs Temporal too, so each follows by itself, and one
   * that fails gets a `problem` and is left for the next time. Gives the new watches' secrets by path.
   */
  async publish(caller: Caller, plan: Plan, jobs: Record<string, string>): Promise<Map<string, string>> {
    const tried = new Map<ToolStep, Tried>();
    for (const step of plan.tools.filter(({ version }) => version?.isNew)) {
      const untried = objectionToTrial(step) && { definition: step.version!.definition, jobId: null };
      const jobId = jobs[step.tool];
      tried.set(step, untried || { definition: await this.trials.passed(step, jobId), jobId: jobId! });
    }
    await this.database.transaction(async (transaction) => {
      for (const step of plan.tools.filter(({ action }) => action === 'remove')) {
        await transaction.delete(ToolEntity, { name: step.tool });
        await this.agreements.forget(step.path, transaction);
        await this.audit.record(caller, 'tool.deleted', { tool: step.tool }, transaction);
      }
      for (const step of plan.tools.filter(isAgreed)) await this.setTool(caller, step, tried.get(step), transaction);
      for (const step of plan.droplets) await this.setDroplet(caller, step, transaction);
      await this.agreements.save(SITES_PATH, plan.bindings, transaction);
    });
    await Promise.all([this.catalog.refresh(), this.states.refresh()]);

    const secrets = new Map<string, string>();
    for (const step of plan.watches) {
      await this.setWatch(caller, step, secrets).catch((error: unknown) => (step.problem = failureOf(error).detail));
    }
    return secrets;
  }

  private async setTool(
    caller: Caller,
    step: ToolStep,
    tried: Tried | undefined,
    transaction: EntityManager,
  ): Promise<void> {
    const { tool, path, here, sites, examples } = step;
    const [file, { loginId }] = [step.file!, step.version!];
    if (tried) {
      const note = `${personOf(caller).name} applied a folder.`;
      const over = { mayReplace: here !== undefined, basedOn: here?.version.id };
      const version = await this.tools.publish(
        { ...tried, ...over, tool, loginId, note, reason: 'import' },
        transaction,
      );
      if (!isChain(tried.definition)) await this.sites.allow(tried.definition.origins, transaction);
      const change = here && difference({ version: here.version.number }, { version });
      await this.audit.record(caller, 'tool.applied', { tool, version, ...change }, transaction);
    }
    const [enabled, seconds] = [file.enabled ?? true, file.cacheSeconds ?? 0];
    if (file.enabled !== here?.file.enabled) {
      await this.droplets.setToolEnabled(tool, enabled, transaction);
      await this.audit.record(caller, 'tool.switched', { tool, enabled }, transaction);
    }
    if (file.cacheSeconds !== here?.file.cacheSeconds) {
      await transaction.update(ToolEntity, { name: tool }, { cacheSeconds: seconds });
      await this.audit.record(caller, 'tool.cache_changed', { tool, seconds }, transaction);
    }
    const digest = tried ? digestOf(tried.definition, loginId) : here!.digest;
    await this.agreements.save(path, { file, digest, sites, examples }, transaction);
  }

  private async setDroplet(caller: Caller, step: Step<DropletFile>, transaction: EntityManager): Promise<void> {
    const { path, file, here } = step;
    const droplet = dropletAt(path);
    const { enabled, ...rules } = isWritten(step) ? file! : here!.file;
    // Publishing a new tool has switched it on.
    if (isWritten(step) || !enabled) await this.droplets.setEnabled(droplet, enabled, transaction);
    if (isWritten(step)) {
      await this.droplets.setRules(droplet, rules, transaction);
      const change = difference(here?.file ?? {}, file!);
      await this.audit.record(caller, 'droplet.changed', { droplet, ...change }, transaction);
    }
    if (isAgreed(step)) await this.agreements.save(path, { file: file! }, transaction);
  }

  private async setWatch(caller: Caller, step: WatchStep, secrets: Map<string, string>): Promise<void> {
    const { path, file, here, order } = step;
    if (step.action === 'remove')
      return this.watches.remove(caller, here!.watch.id).then(() => this.agreements.forget(path));
    if (!file || (step.action !== 'same' && !order)) return;
    let watchId = here?.watch.id;
    if (watchId === undefined) {
      const { id, secret } = await this.watches.create(caller, { ...order, tool: file.tool });
      if (file.webhook && !file.format) secrets.set(path, secret);
      watchId = id;
    } else if (order) await this.watches.change(caller, watchId, order);
    await this.agreements.save(path, { file, watchId });
    if (file.paused !== here?.file.paused) await this.watches[file.paused ? 'pause' : 'resume'](caller, watchId);
  }
}

/** The folder and this environment are alike in it afterwards. */
function isAgreed(step: Step): boolean {
  return step.action === 'same' || isWritten(step);
}

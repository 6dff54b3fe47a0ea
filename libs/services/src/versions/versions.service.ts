import { Injectable } from '@nestjs/common';
import type { BuildReport } from '#engine/spec/types';
import { compileInputCheck } from '#engine/runtime/schemas';
import { type Caller, demandNotAnothers, isAnothers } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { Catalog } from '../catalog/catalog.js';
import { ToolRepository } from '../catalog/tool.repository.js';
import { type FindPart, replan } from '../chains/chain-tool.js';
import { ServiceError } from '../errors.js';
import { StateRepository } from '../heals/state.repository.js';
import { ToolStates } from '../heals/tool-states.js';
import { BuildQueue } from '../temporal/build-queue.js';
import { JobRepository } from '../job-records/job.repository.js';
import { partsOfDefinition } from '../vault/definition-parts.js';
import { WatchRepository } from '../events/watch.repository.js';
import { compareVersions, type Comparison } from './compare.js';
import { type Restoration, restorationOf } from '../domain/version-history.js';
import { type AnyVersion, hasRecipe, isChain, type Version } from '../domain/version.js';

const NAMED_WATCHES = 5;

export interface VersionRecord extends AnyVersion {
  isActive: boolean;
  /** What the job that published it proved. An unvalidated import and a roll-back have none. */
  evidence?: BuildReport;
  /** From the version before. */
  diff?: Comparison;
}

export interface RollBack {
  /** By default the one before the version in use. */
  version?: number;
  pin: boolean;
  /** Rolls back although watches would fail. */
  force?: boolean;
  note?: string;
}

/** A tool's history, and the operator's choice of which version answers. */
@Injectable()
export class VersionsService {
  constructor(
    private readonly audit: Audit,
    private readonly catalog: Catalog,
    private readonly tools: ToolRepository,
    private readonly stored: StateRepository,
    private readonly states: ToolStates,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
    private readonly watches: WatchRepository,
  ) {}

  /** For what needs a recipe. */
  async active(tool: string): Promise<Version> {
    const version = await this.inUse(tool);
    if (hasRecipe(version)) return version;
    const parts = new Set(this.catalog.getTool(tool).chain?.chain.map((step) => step.tool));
    const detail = `${tool} is a chain, and has no recipe of its own. Do this to its parts: ${[...parts].join(', ')}.`;
    throw new ServiceError('invalid_input', detail);
  }

  async inUse(tool: string): Promise<AnyVersion> {
    const version = await this.tools.findAnyActive(this.catalog.getTool(tool).name);
    if (!version) throw new ServiceError('invalid_input', `${tool} has no recipe, and so no versions.`);
    return version;
  }

  /** Newest first. One that was built with somebody else's personal login comes without all that quotes the site. */
  async list(caller: Caller, tool: string): Promise<VersionRecord[]> {
    const versions = await this.tools.anyVersionsOf(this.catalog.getTool(tool).name);
    const reports = await this.jobs.reportsOf(versions.flatMap(({ jobId }) => jobId ?? []));
    return versions.map((version, index) => {
      const isActive = index === 0;
      if (hasRecipe(version) && isAnothers(caller, version)) {
        return {
          ...version,
          isActive,
          note: null,
          definition: partsOfDefinition(version.definition, { hasLogin: true }).clear,
        };
      }
      const before = versions[index + 1];
      const diff = before && !isAnothers(caller, before) ? compareVersions(before, version) : undefined;
      const evidence = version.jobId ? reports.get(version.jobId) : undefined;
      return { ...version, isActive, evidence, diff };
    });
  }

  async get(caller: Caller, tool: string, number: number): Promise<VersionRecord> {
    const version = (await this.list(caller, tool)).find((each) => each.number === number);
    if (!version) throw noSuchVersion(tool, number);
    return version;
  }

  /** By default the version in use with the one before it. */
  async compare(caller: Caller, tool: string, { from, to }: { from?: number; to?: number }): Promise<Comparison> {
    const active = await this.inUse(tool);
    const later = to === undefined ? active : await this.find(tool, to);
    const earlier = await this.find(tool, from ?? Math.max(1, later.number - 1));
    for (const version of [earlier, later]) demandNotAnothers(caller, version);
    return compareVersions(earlier, later);
  }

  /** Takes effect at once and without validation, since it is the way out when validation was wrong. */
  async rollBack(caller: Caller, tool: string, { version, pin, force, note }: RollBack): Promise<VersionRecord> {
    const active = await this.inUse(tool);
    if (version === active.number || (version === undefined && active.number === 1)) {
      throw new ServiceError('conflict', `${tool} is at version ${active.number} already.`);
    }
    const earlier = await this.find(tool, version ?? active.number - 1);
    const restored = restorationOf(earlier, await this.tools.anyVersionsOf(tool));
    if (!force) this.spareChains(earlier, restored);
    if (!force) await this.spareWatches(earlier, restored);
    const heal = this.states.find(tool)?.healJobId;
    const number = await this.tools.restore(
      { ...earlier, definition: restored.definition },
      {
        note: [`Restores version ${earlier.number}.`, restored.effects, note ?? []].flat().join(' '),
        basedOn: active.id,
        isPinned: pin,
      },
    );
    const change = difference({ version: active.number }, { version: number });
    await this.audit.record(caller, 'tool.rolled_back', {
      tool,
      restores: earlier.number,
      version: number,
      pin,
      ...change,
    });
    await this.stopHeal(heal);
    await Promise.all([this.catalog.refresh(), this.states.refresh()]);
    return this.get(caller, tool, number);
  }

  async setPinned(caller: Caller, tool: string, isPinned: boolean): Promise<void> {
    await this.inUse(tool);
    const heal = await this.stored.withLock(tool, async (locked) => {
      const { state } = locked;
      if (state.isPinned === isPinned) return undefined;
      // Once unpinned, a broken tool is healed by its next call.
      await locked.save({ isPinned, fruitlessHeals: 0, healAfter: null });
      await this.audit.record(
        caller,
        isPinned ? 'tool.pinned' : 'tool.unpinned',
        { tool, version: state.version },
        locked.transaction,
      );
      return state.healJobId;
    });
    if (isPinned) await this.stopHeal(heal);
    await this.states.refresh();
  }

  /** Also the chain that is itself rolled back, whose parts may have moved on. */
  private spareChains({ tool, number }: AnyVersion, { definition }: Restoration): void {
    const find: FindPart = (name) =>
      name === tool && !isChain(definition) ? { definition } : this.catalog.findTool(name);
    const chains = isChain(definition)
      ? [{ name: tool, chain: definition }]
      : this.catalog.chainsOf(tool).filter(({ fault }) => !fault);
    for (const { name, chain } of chains) {
      const fault = replan(chain!, find);
      if (typeof fault !== 'string') continue;
      throw new ServiceError('needs_confirmation', `With version ${number}, the chain ${name} could not run. ${fault}`);
    }
  }

  private async spareWatches({ tool, number }: AnyVersion, { definition, lostFields }: Restoration): Promise<void> {
    const checkInput = compileInputCheck(definition.inputSchema);
    const needs = (await this.watches.ofTool(tool)).flatMap(({ id, name, settings: { input, key, where } }) => {
      const watch = `the watch ${name ? `"${name}"` : id}`;
      const lost = [...key, ...where.map(({ field }) => field)].find((field) => lostFields.includes(field));
      if (lost !== undefined) return `${watch} needs the field "${lost}" as it is now`;
      try {
        checkInput(input);
        return [];
      } catch {
        return `${watch} has an input that it does not take`;
      }
    });
    if (needs.length === 0) return;
    const detail = `Version ${number} would break ${needs.length === 1 ? 'a watch' : `${needs.length} watches`}`;
    throw new ServiceError('needs_confirmation', `${detail}: ${needs.slice(0, NAMED_WATCHES).join('; ')}.`);
  }

  /** It could not publish any more; this spares its work and its callers' wait. */
  private async stopHeal(jobId: string | null | undefined): Promise<void> {
    const heal = jobId ? await this.jobs.find(jobId) : undefined;
    if (!heal || heal.endedAt) return;
    await this.jobs.cancel(heal.id);
    void this.queue.cancel(heal).catch(() => undefined);
  }

  private async find(tool: string, number: number): Promise<AnyVersion> {
    const version = await this.tools.findVersion(tool, number);
    if (!version) throw noSuchVersion(tool, number);
    return version;
  }
}

function noSuchVersion(tool: string, number: number): ServiceError {
  return new ServiceError('not_found', `${tool} has no version ${number}.`);
}

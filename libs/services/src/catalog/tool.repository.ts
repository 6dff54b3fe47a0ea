import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { ToolDefinition } from '#recipes';
import { DEFAULT_RULES } from '../domain/policy.js';
import { Cipher } from '../vault/cipher.js';
import { DropletEntity, ToolEntity, VersionEntity } from '../database/entities/catalog.entities.js';
import { ServiceError } from '../errors.js';
import { personOfLogin } from '../vault/person-of-login.js';
import { type AnyDefinition, type AnyVersion, hasRecipe, isChain, type Version } from '../domain/version.js';
import { MAX_TOOLS_PER_DROPLET } from '../domain/droplet.js';
import { DropletRepository } from './droplet.repository.js';
import { splitName } from '../domain/names.js';
import { SiteRepository } from './site.repository.js';
import { VersionColumns } from './stored-version.js';

export type { Version };

export interface Publication<Definition extends AnyDefinition = ToolDefinition>
  extends
    Pick<Version<Definition>, 'tool' | 'definition' | 'reason' | 'jobId' | 'loginId'>,
    Partial<Pick<Version, 'note' | 'buildJobId'>> {
  mayReplace: boolean;
  /** The id of the only version that it may replace. */
  basedOn?: string;
  /** Pins or unpins the tool, and so may replace a pinned version. */
  isPinned?: boolean;
  isVerified?: boolean;
}

/** A version that works in a new way starts afresh, whatever went wrong with the one before. */
const NO_TROUBLE = { problem: null, degradedAt: null, fruitlessHeals: 0, healAfter: null };

export function replacementNote(version: number): string {
  return `The name was taken, so this build replaces version ${version}. A roll-back brings that one back.`;
}

/** Whether a job has held the version to its site. Undefined if it only has other words than the one before. */
function isTried({
  reason,
  jobId,
  definition,
}: Pick<AnyVersion, 'reason' | 'jobId' | 'definition'>): boolean | undefined {
  // A chain asks nothing of a site itself.
  if (isChain(definition)) return true;
  if (reason === 'summary') return undefined;
  // An edited recipe passes the gate, unless trying it would change the site.
  return reason !== 'import' || (jobId !== null && definition.authority === 'read' && !definition.isDestructive);
}

export function toolIsPinned(tool: string): ServiceError {
  return new ServiceError('conflict', `${tool} is pinned, and keeps its version until the operator unpins it.`);
}

export function versionIsGone(tool: string): ServiceError {
  return new ServiceError('conflict', `${tool} has got another version, or was deleted, since this job started.`);
}

export function nameIsTaken(tool: string): ServiceError {
  return new ServiceError(
    'conflict',
    `A tool named ${tool} exists. Only the operator can replace it, by a build that is meant to.`,
  );
}

export function otherKind(tool: string): ServiceError {
  const detail = `A chain and a tool with a recipe cannot replace each other. Delete ${tool} first, or choose another name.`;
  return new ServiceError('conflict', detail);
}

export function dropletIsFull(droplet: string): ServiceError {
  return new ServiceError(
    'conflict',
    `The droplet ${droplet} has ${MAX_TOOLS_PER_DROPLET} tools, and can have no more.`,
  );
}

@Injectable()
export class ToolRepository {
  private readonly sealed: VersionColumns;

  constructor(
    private readonly database: DataSource,
    private readonly droplets: DropletRepository,
    private readonly sites: SiteRepository,
    cipher: Cipher,
  ) {
    this.sealed = new VersionColumns(cipher);
  }

  /** The ids of the versions that answer calls, by tool name. */
  async activeVersionIds(): Promise<string[]> {
    const active = await this.database.manager
      .createQueryBuilder(VersionEntity, 'version')
      .select('version.id')
      .innerJoin(ToolEntity, 'tool', 'tool.name = version.tool AND tool.version = version.number')
      .orderBy('version.tool')
      .getMany();
    return active.map(({ id }) => id);
  }

  /** Without those of chains, like every method here that gives a `Version`. */
  async versionsById(ids: string[]): Promise<Version[]> {
    return (await this.anyVersionsById(ids)).filter(hasRecipe);
  }

  async anyVersionsById(ids: string[]): Promise<AnyVersion[]> {
    if (ids.length === 0) return [];
    const query = this.database.manager.createQueryBuilder(VersionEntity, 'version');
    const rows = await query.where('version.id = ANY(:ids)', { ids }).getMany();
    return Promise.all(rows.map((row) => this.sealed.open(row)));
  }

  /** Newest first. */
  async versionsOf(tool: string, manager?: EntityManager): Promise<Version[]> {
    return (await this.anyVersionsOf(tool, manager)).filter(hasRecipe);
  }

  async anyVersionsOf(tool: string, manager: EntityManager = this.database.manager): Promise<AnyVersion[]> {
    const rows = await manager.find(VersionEntity, { where: { tool }, order: { number: 'DESC' } });
    return Promise.all(rows.map((row) => this.sealed.open(row)));
  }

  async findVersion(tool: string, number: number): Promise<AnyVersion | undefined> {
    const row = await this.database.manager.findOneBy(VersionEntity, { tool, number });
    return row ? this.sealed.openWhole(row) : undefined;
  }

  /** The version that answers calls. */
  async findActive(tool: string, manager?: EntityManager): Promise<Version | undefined> {
    const version = await this.findAnyActive(tool, manager);
    return version && hasRecipe(version) ? version : undefined;
  }

  async findAnyActive(tool: string, manager: EntityManager = this.database.manager): Promise<AnyVersion | undefined> {
    const row = await activeRow(tool, manager);
    return row ? this.sealed.openWhole(row) : undefined;
  }

  /** Adds a version inside the caller's transaction and makes it active. Gives its number. */
  async publish(publication: Publication<AnyDefinition>, transaction: EntityManager): Promise<number> {
    const { mayReplace, basedOn, isPinned, isVerified = isTried(publication), ...version } = publication;
    const { tool: name } = version;
    const { droplet } = splitName(name);
    // Either lock lets one publication into a droplet at a time, so the checks below stay true.
    if (basedOn === undefined) await this.droplets.setEnabled(droplet, true, transaction);
    else await transaction.findOne(DropletEntity, { where: { id: droplet }, lock: { mode: 'pessimistic_write' } });

    const existing = await transaction.findOne(ToolEntity, { where: { name }, lock: { mode: 'for_no_key_update' } });
    const active = await activeRow(name, transaction);
    if (basedOn !== undefined && active?.id !== basedOn) throw versionIsGone(name);
    if (existing && !mayReplace) throw nameIsTaken(name);
    if (active && isChain(active.definition as AnyDefinition) !== isChain(version.definition)) throw otherKind(name);
    const isReworded = version.reason === 'summary';
    if (existing?.isPinned && isPinned === undefined && !isReworded) throw toolIsPinned(name);
    if (!existing && (await transaction.countBy(ToolEntity, { droplet })) >= MAX_TOOLS_PER_DROPLET) {
      throw dropletIsFull(droplet);
    }

    // An earlier tool of that name may have been switched off.
    if (!existing) await this.droplets.setToolEnabled(name, true, transaction);

    const number = ((await transaction.maximum(VersionEntity, 'number', { tool: name })) ?? 0) + 1;
    // Any other heal is of a version that is no longer in use.
    const healJobId = existing?.healJobId === version.jobId ? version.jobId : null;
    const state = {
      ...(!isReworded && NO_TROUBLE),
      healJobId,
      isPinned: isPinned ?? existing?.isPinned ?? false,
      isVerified: isVerified ?? existing?.isVerified,
    };
    await transaction.upsert(ToolEntity, { name, droplet, version: number, ...state }, ['name']);
    const privateTo = await personOfLogin(transaction, version.loginId);
    // A file that takes over a tool does not inherit the sample of somebody's own account.
    const isTakenOver = active?.privateTo && active.privateTo !== privateTo && version.jobId === null;
    const inherited = isTakenOver ? null : active?.buildJobId;
    const buildJobId = version.reason === 'build' || version.reason === 'field' ? version.jobId : inherited;
    const id = randomUUID();
    const note = active && version.reason === 'build' ? replacementNote(active.number) : version.note;
    const sealed = await this.sealed.seal(id, { ...version, note });
    await transaction.insert(VersionEntity, { id, number, buildJobId, ...version, privateTo, ...sealed });
    if (!isChain(version.definition)) await this.sites.note(version.definition.site, transaction);
    return number;
  }

  publishAtOnce(publication: Publication<AnyDefinition>): Promise<number> {
    return this.database.transaction((transaction) => this.publish(publication, transaction));
  }

  /** Publishes a copy, so that numbers only grow and the list of versions tells all that was ever in use. */
  restore(earlier: AnyVersion, options: Pick<Publication, 'note' | 'basedOn' | 'isPinned'>): Promise<number> {
    const { tool, definition, loginId, buildJobId } = earlier;
    // The version before a copy or a new summary may have been imported.
    const isVerified = earlier.reason !== 'rollback' && isTried(earlier) === true;
    const copy = { tool, definition, loginId, buildJobId, reason: 'rollback', jobId: null, mayReplace: true } as const;
    return this.publishAtOnce({ ...copy, isVerified, ...options });
  }

  /** Only the operator imports, so the tool's origins become allowed sites. */
  import(file: Omit<Publication<AnyDefinition>, 'reason' | 'jobId'>, manager = this.database.manager): Promise<number> {
    return manager.transaction(async (transaction) => {
      const number = await this.publish({ ...file, reason: 'import', jobId: null }, transaction);
      if (!isChain(file.definition)) await this.sites.allow(file.definition.origins, transaction);
      return number;
    });
  }

  /** Removes the droplet's tools but those named, inside the caller's transaction. Gives their names. */
  async removeOthers(droplet: string, kept: string[], transaction: EntityManager): Promise<string[]> {
    await transaction.findOne(DropletEntity, { where: { id: droplet }, lock: { mode: 'pessimistic_write' } });
    const others = (await transaction.findBy(ToolEntity, { droplet })).filter(({ name }) => !kept.includes(name));
    for (const { name, isPinned } of others) {
      if (isPinned) throw toolIsPinned(name);
      await transaction.delete(ToolEntity, { name });
    }
    return others.map(({ name }) => name);
  }

  /** With all its versions, and with its droplet if that is left empty and has no rules, which no builder may lift. */
  async remove(name: string): Promise<void> {
    const { droplet } = splitName(name);
    await this.database.transaction(async (transaction) => {
      await transaction.findOne(DropletEntity, { where: { id: droplet }, lock: { mode: 'pessimistic_write' } });
      await transaction.delete(ToolEntity, { name });
      if (!(await transaction.existsBy(ToolEntity, { droplet })))
        await transaction.delete(DropletEntity, { id: droplet, ...DEFAULT_RULES });
    });
  }
}

function activeRow(tool: string, manager: EntityManager): Promise<VersionEntity | null> {
  return manager
    .createQueryBuilder(VersionEntity, 'version')
    .innerJoin(ToolEntity, 'tool', 'tool.name = version.tool AND tool.version = version.number')
    .where('tool.name = :tool', { tool })
    .getOne();
}

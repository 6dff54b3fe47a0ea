import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { ToolDefinition } from '#recipes';
import { DropletEntity, ToolEntity, VersionEntity } from '../database/entities/catalog.entities.js';
import { ServiceError } from '../errors.js';
import { MAX_TOOLS_PER_DROPLET } from './droplet.js';
import { DropletRepository } from './droplet.repository.js';
import { splitName } from './names.js';
import { SiteRepository } from './site.repository.js';

export interface Version {
  id: string;
  /** The tool's full name. */
  tool: string;
  number: number;
  definition: ToolDefinition;
  reason: 'build' | 'import';
  jobId: string | null;
  loginId: string | null;
  createdAt: Date;
}

export interface Publication extends Pick<Version, 'tool' | 'definition' | 'reason' | 'jobId' | 'loginId'> {
  mayReplace: boolean;
}

export function nameIsTaken(tool: string): ServiceError {
  return new ServiceError(
    'conflict',
    `A tool named ${tool} exists, and only the operator may replace it, by its name.`,
  );
}

export function dropletIsFull(droplet: string): ServiceError {
  return new ServiceError(
    'conflict',
    `The droplet ${droplet} has ${MAX_TOOLS_PER_DROPLET} tools, and can have no more.`,
  );
}

@Injectable()
export class ToolRepository {
  constructor(
    private readonly database: DataSource,
    private readonly droplets: DropletRepository,
    private readonly sites: SiteRepository,
  ) {}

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

  async versionsById(ids: string[]): Promise<Version[]> {
    if (ids.length === 0) return [];
    const query = this.database.manager.createQueryBuilder(VersionEntity, 'version');
    return (await query.where('version.id = ANY(:ids)', { ids }).getMany()) as Version[];
  }

  /** Newest first. */
  async versionsOf(tool: string): Promise<Version[]> {
    return (await this.database.manager.find(VersionEntity, {
      where: { tool },
      order: { number: 'DESC' },
    })) as Version[];
  }

  /** Adds a version inside the caller's transaction, makes it active and switches its droplet on. Gives its number. */
  async publish({ mayReplace, ...version }: Publication, transaction: EntityManager): Promise<number> {
    const { tool: name } = version;
    const { droplet } = splitName(name);
    // The lock that this takes lets one publication into a droplet at a time, so the checks below stay true.
    await this.droplets.setEnabled(droplet, true, transaction);

    const siblings = await transaction.findBy(ToolEntity, { droplet });
    const exists = siblings.some((sibling) => sibling.name === name);
    if (exists && !mayReplace) throw nameIsTaken(name);
    if (!exists && siblings.length >= MAX_TOOLS_PER_DROPLET) throw dropletIsFull(droplet);

    const number = ((await transaction.maximum(VersionEntity, 'number', { tool: name })) ?? 0) + 1;
    await transaction.upsert(ToolEntity, { name, droplet, version: number }, ['name']);
    await transaction.insert(VersionEntity, { id: randomUUID(), number, ...version });
    await this.sites.note(version.definition.site, transaction);
    return number;
  }

  /** Only the operator imports, so the tool's origins become allowed sites. */
  import(file: Omit<Publication, 'reason' | 'jobId'>): Promise<number> {
    return this.database.transaction(async (transaction) => {
      const number = await this.publish({ ...file, reason: 'import', jobId: null }, transaction);
      await this.sites.allow(file.definition.origins, transaction);
      return number;
    });
  }

  /** With all its versions, and with its droplet if that is left empty. */
  async remove(name: string): Promise<void> {
    const { droplet } = splitName(name);
    await this.database.transaction(async (transaction) => {
      await transaction.findOne(DropletEntity, { where: { id: droplet }, lock: { mode: 'pessimistic_write' } });
      await transaction.delete(ToolEntity, { name });
      if (!(await transaction.existsBy(ToolEntity, { droplet })))
        await transaction.delete(DropletEntity, { id: droplet });
    });
  }
}

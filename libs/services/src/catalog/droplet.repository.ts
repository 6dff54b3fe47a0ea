import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import type { DropletPermissions } from '#sdk';
import { DropletEntity } from '../database/entities/catalog.entities.js';
import { splitName } from './names.js';

export interface ModuleSwitch {
  enabled: boolean;
  agreed?: DropletPermissions;
  isUninstalled: boolean;
}

export interface Switches {
  dropletsOn: Set<string>;
  /** Full names. */
  toolsOff: Set<string>;
}

@Injectable()
export class DropletRepository {
  private readonly droplets: Repository<DropletEntity>;

  constructor(database: DataSource) {
    this.droplets = database.getRepository(DropletEntity);
  }

  async switches(): Promise<Switches> {
    const rows = await this.droplets.find();
    return {
      dropletsOn: new Set(rows.filter(({ enabled }) => enabled).map(({ id }) => id)),
      toolsOff: new Set(rows.flatMap(({ toolsOff }) => toolsOff)),
    };
  }

  async all(): Promise<Map<string, ModuleSwitch>> {
    const rows = await this.droplets.find();
    return new Map(
      rows.map(({ id, enabled, agreed, isUninstalled }) => [
        id,
        { enabled, isUninstalled, agreed: agreed ?? undefined },
      ]),
    );
  }

  /** Switches it off, and forgets what was agreed for it. */
  async reset(id: string, { isUninstalled }: Pick<ModuleSwitch, 'isUninstalled'>): Promise<void> {
    await this.droplets.upsert({ id, enabled: false, agreed: null, toolsOff: [], isUninstalled }, ['id']);
  }

  async agree(id: string, agreed: DropletPermissions): Promise<void> {
    const row = { id, enabled: false, agreed };
    await this.droplets.createQueryBuilder().insert().values(row).orUpdate(['agreed'], ['id']).execute();
  }

  async setToolEnabled(name: string, enabled: boolean, manager: EntityManager = this.droplets.manager): Promise<void> {
    await manager.query('UPDATE droplets SET tools_off = array_remove(tools_off, $2) || $3::text[] WHERE id = $1', [
      splitName(name).droplet,
      name,
      enabled ? [] : [name],
    ]);
  }

  /** Inside a transaction this also locks the droplet until the end. */
  async setEnabled(id: string, enabled: boolean, manager: EntityManager = this.droplets.manager): Promise<void> {
    await manager.upsert(DropletEntity, { id, enabled }, ['id']);
  }
}

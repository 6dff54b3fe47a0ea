import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import type { DropletPermissions } from '#sdk';
import { DropletEntity } from '../database/entities/catalog.entities.js';

export interface ModuleSwitch {
  enabled: boolean;
  agreed?: DropletPermissions;
  isUninstalled: boolean;
}

@Injectable()
export class DropletRepository {
  private readonly droplets: Repository<DropletEntity>;

  constructor(database: DataSource) {
    this.droplets = database.getRepository(DropletEntity);
  }

  async enabledIds(): Promise<Set<string>> {
    const enabled = await this.droplets.findBy({ enabled: true });
    return new Set(enabled.map(({ id }) => id));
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
    await this.droplets.upsert({ id, enabled: false, agreed: null, isUninstalled }, ['id']);
  }

  async agree(id: string, agreed: DropletPermissions): Promise<void> {
    const row = { id, enabled: false, agreed };
    await this.droplets.createQueryBuilder().insert().values(row).orUpdate(['agreed'], ['id']).execute();
  }

  /** Inside a transaction this also locks the droplet until the end. */
  async setEnabled(id: string, enabled: boolean, manager: EntityManager = this.droplets.manager): Promise<void> {
    await manager.upsert(DropletEntity, { id, enabled }, ['id']);
  }
}

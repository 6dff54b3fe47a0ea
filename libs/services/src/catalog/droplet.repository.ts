import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import { DropletEntity } from '../database/entities/catalog.entities.js';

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

  /** Inside a transaction this also locks the droplet until the end. */
  async setEnabled(id: string, enabled: boolean, manager: EntityManager = this.droplets.manager): Promise<void> {
    await manager.upsert(DropletEntity, { id, enabled }, ['id']);
  }
}

import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import type { DropletPermissions } from '#sdk';
import type { DropletRules } from '../domain/policy.js';
import { DropletEntity } from '../database/entities/catalog.entities.js';
import { OwnSwitchEntity } from '../database/entities/user.entities.js';
import { splitName } from '../domain/names.js';

export interface ModuleSwitch {
  /** For anybody. */
  enabled: boolean;
  agreed?: DropletPermissions;
  isUninstalled: boolean;
}

export interface Switches {
  dropletsOn: Set<string>;
  /** Full names. */
  toolsOff: Set<string>;
  /** By droplet, and then by person. */
  own: Map<string, Map<string, boolean>>;
  rules: Map<string, DropletRules>;
}

@Injectable()
export class DropletRepository {
  private readonly droplets: Repository<DropletEntity>;

  constructor(database: DataSource) {
    this.droplets = database.getRepository(DropletEntity);
  }

  async switches(): Promise<Switches> {
    const [rows, owns] = await Promise.all([this.droplets.find(), this.droplets.manager.find(OwnSwitchEntity)]);
    const own: Switches['own'] = new Map(rows.map(({ id }) => [id, new Map<string, boolean>()]));
    for (const { droplet, userId, enabled } of owns) own.get(droplet)?.set(userId, enabled);
    return {
      own,
      rules: new Map(rows.map(({ id, actsAs, approver }) => [id, { actsAs, approver }])),
      dropletsOn: new Set(rows.filter(({ enabled }) => enabled).map(({ id }) => id)),
      toolsOff: new Set(rows.flatMap(({ toolsOff }) => toolsOff)),
    };
  }

  async all(): Promise<Map<string, ModuleSwitch>> {
    const rows = await this.droplets.find();
    const ownOn = await this.droplets.manager.findBy(OwnSwitchEntity, { enabled: true });
    const wanted = new Set(ownOn.map(({ droplet }) => droplet));
    return new Map(
      rows.map(({ id, enabled, agreed, isUninstalled }) => [
        id,
        { enabled: enabled || wanted.has(id), isUninstalled, agreed: agreed ?? undefined },
      ]),
    );
  }

  /** Switches it off, and forgets what was agreed for it. */
  async reset(id: string, { isUninstalled }: Pick<ModuleSwitch, 'isUninstalled'>): Promise<void> {
    await this.droplets.upsert({ id, enabled: false, agreed: null, toolsOff: [], isUninstalled }, ['id']);
    await this.droplets.manager.delete(OwnSwitchEntity, { droplet: id });
  }

  async setRules(id: string, rules: Partial<DropletRules>, transaction: EntityManager): Promise<void> {
    await this.note(id, transaction);
    await transaction.update(DropletEntity, { id }, rules);
  }

  async switchFor(userId: string, droplet: string, enabled: boolean): Promise<void> {
    await this.note(droplet, this.droplets.manager);
    await this.droplets.manager.upsert(OwnSwitchEntity, { userId, droplet, enabled }, ['userId', 'droplet']);
  }

  /** Off is off for all. On leaves it off for those others who have chosen that. */
  async switchForAll(userId: string, droplet: string, enabled: boolean): Promise<void> {
    await this.droplets.manager.transaction(async (transaction) => {
      await this.setEnabled(droplet, enabled, transaction);
      await transaction.delete(OwnSwitchEntity, enabled ? { droplet, userId } : { droplet });
    });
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

  /** A module that was found in its folder has no row yet. */
  private async note(id: string, manager: EntityManager): Promise<void> {
    await manager.createQueryBuilder().insert().into(DropletEntity).values({ id, enabled: false }).orIgnore().execute();
  }
}

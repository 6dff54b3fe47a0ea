import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import type { SiteLimits } from '#engine/net/pacing/site-queues';
import type { NetworkPolicy } from '#engine/net/types';
import { isUuid } from '../database/columns.js';
import { SiteEntity } from '../database/entities/catalog.entities.js';

export interface Site {
  id: string;
  origin: string;
  isAllowed: boolean;
  limits: SiteLimits | null;
  createdAt: Date;
}

@Injectable()
export class SiteRepository {
  private readonly sites: Repository<SiteEntity>;

  constructor(database: DataSource) {
    this.sites = database.getRepository(SiteEntity);
  }

  all(): Promise<Site[]> {
    return this.sites.find({ order: { origin: 'ASC' } });
  }

  async find(id: string): Promise<Site | null> {
    return isUuid(id) ? this.sites.findOneBy({ id }) : null;
  }

  async networkPolicy(): Promise<NetworkPolicy> {
    const allowed = await this.sites.findBy({ isAllowed: true });
    return { privateOrigins: allowed.map(({ origin }) => origin) };
  }

  /** For a job or a sign-in, which waits for its turn however long the queue is: a refusal would pass for its failure. */
  async patientPolicy(): Promise<NetworkPolicy> {
    return { ...(await this.networkPolicy()), precedence: { waitUntil: Infinity } };
  }

  async limitsByOrigin(): Promise<Map<string, SiteLimits>> {
    const limited = await this.sites.createQueryBuilder('site').where('site.limits IS NOT NULL').getMany();
    return new Map(limited.map(({ origin, limits }) => [origin, limits ?? {}]));
  }

  async setLimits(id: string, limits: SiteLimits): Promise<void> {
    await this.sites.update({ id }, { limits });
  }

  async findOrAdd(origin: string): Promise<Site> {
    await this.note(origin, this.sites.manager);
    return this.sites.findOneByOrFail({ origin });
  }

  /** Only for origins that the operator named: it opens them to every app that may build. */
  async allow(origins: readonly string[], manager: EntityManager = this.sites.manager): Promise<void> {
    const rows = [...new Set(origins)].sort().map((origin) => ({ id: randomUUID(), origin, isAllowed: true }));
    await manager
      .createQueryBuilder()
      .insert()
      .into(SiteEntity)
      .values(rows)
      .orUpdate(['is_allowed'], ['origin'])
      .execute();
  }

  async setAllowed(id: string, isAllowed: boolean): Promise<void> {
    await this.sites.update({ id }, { isAllowed });
  }

  /** Lists a site without changing whether it is allowed. */
  async note(origin: string, manager: EntityManager): Promise<void> {
    const row = { id: randomUUID(), origin, isAllowed: false };
    await manager.createQueryBuilder().insert().into(SiteEntity).values(row).orIgnore().execute();
  }
}

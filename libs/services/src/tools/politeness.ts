import { Injectable } from '@nestjs/common';
import { paceOf, type SiteLimits } from '#engine/net/pacing/site-queues';
import type { Pace } from '#engine/net/pacing/turns';
import type { Caller } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { ServiceError } from '../errors.js';
import { ToolStates } from '../heals/tool-states.js';
import { StateRepository } from '../heals/state.repository.js';
import { isHealable } from '../execution/healing.js';
import { Catalog } from '../catalog/catalog.js';
import { type Site, SiteRepository } from '../catalog/site.repository.js';

export type { SiteLimits };

export function limitsInForce({ origin, limits }: Site): Pace {
  return paceOf(origin, limits ?? undefined);
}

/** The operator's say in how much is asked of sites. A change holds in this process by the time that it returns. */
@Injectable()
export class Politeness {
  constructor(
    private readonly sites: SiteRepository,
    private readonly catalog: Catalog,
    private readonly repository: StateRepository,
    private readonly states: ToolStates,
    private readonly audit: Audit,
  ) {}

  /** Lists a site, so that it can be given limits before its first build. It is not thereby allowed. */
  async addSite(address: string): Promise<Site> {
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
      throw new ServiceError('invalid_input', 'url must be a whole address that starts with http:// or https://.');
    }
    return this.sites.findOrAdd(new URL(address).origin);
  }

  async limitSite(caller: Caller, site: Site, limits: SiteLimits): Promise<Site> {
    await this.sites.setLimits(site.id, limits);
    const { concurrency, requestsPerSecond, isOwn } = limits;
    const change = difference(site.limits ?? {}, { concurrency, requestsPerSecond, isOwn });
    await this.audit.record(caller, 'site.changed', { site: site.id, origin: site.origin, limits, ...change });
    await this.catalog.refresh();
    return { ...site, limits };
  }

  async cacheTool(caller: Caller, name: string, seconds: number): Promise<void> {
    if (!isHealable(this.catalog.getTool(name))) {
      throw new ServiceError('invalid_input', `${name} cannot be cached: only a tool that reads a site can.`);
    }
    await this.repository.withLock(name, async (tool) => {
      const after = { cacheSeconds: seconds };
      const data = { tool: name, seconds, ...difference(tool.state, after) };
      await tool.save(after);
      await this.audit.record(caller, 'tool.cache_changed', data, tool.transaction);
    });
    await this.states.refresh();
  }
}

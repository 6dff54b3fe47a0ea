import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Caller } from '../domain/policy.js';
import { RunLog } from '../runs/run-log.js';
import { Catalog } from '../catalog/catalog.js';
import type { DropletTool } from '../domain/droplet.js';
import { LoginsService } from '../logins/logins.service.js';
import { WatchRepository } from '../events/watch.repository.js';

/** What a deletion would affect. */
export interface Dependence {
  /** Full names. */
  tools: string[];
  /** Ids, like `apps`. */
  watches: string[];
  apps: string[];
  /** How many calls wait for approval. */
  approvals: number;
}

@Injectable()
export class Dependents {
  constructor(
    private readonly database: DataSource,
    private readonly catalog: Catalog,
    private readonly runLog: RunLog,
    private readonly logins: LoginsService,
    private readonly watches: WatchRepository,
  ) {}

  /** Its apps are those that have called it, as far as the record of calls goes back. */
  async ofTool(name: string): Promise<Dependence> {
    this.catalog.getTool(name);
    await this.runLog.flush();
    const chains = this.catalog.chainsOf(name).map((chain) => chain.name);
    const watches = await Promise.all([name, ...chains].map((tool) => this.watches.ofTool(tool)));
    return {
      tools: chains,
      watches: watches.flat().map(({ id }) => id),
      apps: await this.ids('clients WHERE id IN (SELECT client_id FROM runs WHERE tool_name = $1)', name),
      approvals: (await this.ids(`approvals WHERE status = 'pending' AND tool_name = $1`, name)).length,
    };
  }

  /** Its apps are those that were given it. */
  async ofLogin(caller: Caller, loginId: string): Promise<Dependence> {
    const { id } = await this.logins.kept(caller, loginId);
    const usesIt = (tool: DropletTool): boolean => (tool.parts ?? [tool]).some(({ login }) => login === id);
    const tools = this.catalog.allTools().flatMap((tool) => (usesIt(tool) ? tool.name : []));
    const watches = (await this.watches.all()).filter(({ tool, settings: { login } }) =>
      login ? login === id : tools.includes(tool),
    );
    const waiting = `status = 'pending' AND (login_id = $1 OR (login_id IS NULL AND tool_name = ANY($2)))`;
    return {
      tools,
      watches: watches.map((watch) => watch.id),
      apps: await this.ids('clients WHERE $1 = ANY(logins)', id),
      approvals: (await this.ids(`approvals WHERE ${waiting}`, id, tools)).length,
    };
  }

  private async ids(source: string, ...values: unknown[]): Promise<string[]> {
    return (await this.database.query<{ id: string }[]>(`SELECT id FROM ${source}`, values)).map(({ id }) => id);
  }
}

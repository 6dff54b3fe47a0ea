import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type FindOptionsWhere, IsNull, Not } from 'typeorm';
import type { JsonObject } from '#recipes';
import { ClientRepository } from '../access/client.repository.js';
import { type Caller, demandLogin, may, reaches } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { Catalog } from '../catalog/catalog.js';
import { needsApproval } from '../domain/droplet.js';
import { splitName } from '../domain/names.js';
import { isUuid } from '../database/columns.js';
import { StandingApprovalEntity } from '../database/entities/consent.entities.js';
import { ServiceError } from '../errors.js';
import { Sessions } from '../logins/sessions.js';
import { bindingOf, isBoundTo } from './approval.js';
import type { ApprovalRow } from './approval.repository.js';

export interface StandingOrder {
  tool: string;
  /** The version that the operator looked at. Refused if the tool has moved on. */
  version?: number;
  /** Only this app's calls; otherwise those of whoever may call the tool. */
  client?: string;
  /** In place of the tool's own. */
  login?: string;
  expiresAt?: Date;
}

export interface StandingApproval extends StandingOrder {
  id: string;
  version: number;
  /** It is `outdated` while the tool has another version. */
  status: 'active' | 'outdated' | 'expired';
  createdAt: Date;
}

/** The operator's consent, in advance, to the calls of one version of a write tool that destroys nothing. */
@Injectable()
export class StandingApprovals {
  constructor(
    private readonly database: DataSource,
    private readonly catalog: Catalog,
    private readonly clients: ClientRepository,
    private readonly sessions: Sessions,
    private readonly audit: Audit,
  ) {}

  /** Newest first. All but an admin get those that can send their own calls unasked. */
  async list(caller: Caller, tool?: string): Promise<StandingApproval[]> {
    const where = tool ? { tool } : {};
    const rows = await this.database.manager.find(StandingApprovalEntity, { where, order: { createdAt: 'DESC' } });
    const shown = rows.filter((row) => may(caller, 'admin') || (row.clientId === null && reaches(caller, row.tool)));
    return shown.map((row) => this.viewOf(row));
  }

  async get(id: string): Promise<StandingApproval> {
    return this.viewOf(await this.rowOf(id));
  }

  /** Giving the same one again changes nothing. */
  async give(caller: Caller, order: StandingOrder): Promise<StandingApproval> {
    if (order.login !== undefined) demandLogin(caller, order.login);
    await this.check(order);
    const { tool, client = null, login, expiresAt = null } = order;
    const binding = bindingOf(this.catalog.getTool(tool), login);
    if ((order.version ?? binding.version) !== binding.version) {
      throw new ServiceError('conflict', `${tool} is at version ${binding.version}, not ${order.version}.`);
    }
    const row = { id: randomUUID(), ...binding, userId: caller.id, clientId: client, expiresAt, createdAt: new Date() };
    return this.database.transaction(async (transaction) => {
      await transaction.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [`standing for ${tool}`]);
      const twins = await transaction.findBy(StandingApprovalEntity, sameCallsAs(row));
      const same = twins.find(
        (twin) => twin.userId === caller.id && twin.expiresAt?.getTime() === expiresAt?.getTime(),
      );
      if (same) return this.viewOf(same);
      const given = this.viewOf(row);
      await transaction.insert(StandingApprovalEntity, row);
      await this.audit.record(caller, 'standing.given', factsOf(given), transaction);
      return given;
    });
  }

  /** With any other for just the same calls, which would go on letting them through. */
  async revoke(caller: Caller, id: string): Promise<void> {
    const where = sameCallsAs(await this.rowOf(id));
    await this.database.transaction(async (transaction) => {
      for (const row of await transaction.findBy(StandingApprovalEntity, where)) {
        const { affected } = await transaction.delete(StandingApprovalEntity, { id: row.id });
        if (affected === 1) await this.audit.record(caller, 'standing.revoked', factsOf(this.viewOf(row)), transaction);
      }
    });
  }

  /** The id of one that covers this call. Where somebody else must approve, one that the caller gave does not. */
  async findFor({
    tool,
    version,
    revision,
    loginId,
    userId,
    clientId,
    isDestructive,
  }: ApprovalRow): Promise<string | undefined> {
    if (isDestructive) return undefined;
    const givers = this.catalog.rulesOf(splitName(tool).droplet).approver === 'other' && { userId: Not(userId) };
    const where = { tool, version, revision, loginId: loginId ?? IsNull(), ...givers };
    const rows = await this.database.manager.findBy(StandingApprovalEntity, where);
    return rows.find((row) => !hasExpired(row) && (row.clientId === null || row.clientId === clientId))?.id;
  }

  private async rowOf(id: string): Promise<StandingApprovalEntity> {
    const row = isUuid(id) ? await this.database.manager.findOneBy(StandingApprovalEntity, { id }) : null;
    if (!row) throw new ServiceError('not_found', `There is no standing approval with the id "${id}".`);
    return row;
  }

  private async check({ tool: name, client, login, expiresAt }: StandingOrder): Promise<void> {
    const tool = this.catalog.getTool(name);
    const refuse = (detail: string): never => {
      throw new ServiceError('invalid_input', detail);
    };
    if (tool.isDestructive) refuse(`${name} is destructive, so each of its calls must be approved.`);
    if (!needsApproval(tool)) refuse(`${name} needs no approval.`);
    if (expiresAt && !(expiresAt.getTime() > Date.now())) refuse('expiresAt must be a time in the future.');
    if (client !== undefined && !(await this.clients.find(client))) {
      refuse(`There is no app with the id "${client.slice(0, 100)}".`);
    }
    if (login !== undefined && tool.definition) await this.sessions.check(login, tool.definition.site);
  }

  private viewOf(row: StandingApprovalEntity): StandingApproval {
    const { id, tool, version, createdAt } = row;
    const isCurrent = isBoundTo(row, this.catalog.findTool(tool));
    return {
      id,
      status: hasExpired(row) ? 'expired' : isCurrent ? 'active' : 'outdated',
      tool,
      version,
      client: row.clientId ?? undefined,
      login: row.loginId ?? undefined,
      createdAt,
      expiresAt: row.expiresAt ?? undefined,
    };
  }
}

function sameCallsAs(row: StandingApprovalEntity): FindOptionsWhere<StandingApprovalEntity> {
  const { tool, version, revision, clientId, loginId } = row;
  return { tool, version, revision, clientId: clientId ?? IsNull(), loginId: loginId ?? IsNull() };
}

function hasExpired({ expiresAt }: { expiresAt: Date | null }): boolean {
  return expiresAt !== null && expiresAt.getTime() <= Date.now();
}

function factsOf({ id, tool, version, client, login, expiresAt }: StandingApproval): JsonObject {
  const limits = { client: client ?? null, login: login ?? null, expiresAt: expiresAt?.toISOString() ?? null };
  return { standingApproval: id, tool, version, ...limits };
}

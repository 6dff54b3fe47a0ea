import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { messageOf } from '#recipes';
import { type ClientName, ClientRepository } from '../access/client.repository.js';
import { Gate } from '../access/gate.js';
import { type Caller, clientIdOf, demand, maySee } from '../access/policy.js';
import type { CallAnswer } from '../calls/call.js';
import { Catalog } from '../catalog/catalog.js';
import { coalesce } from '../coalesce.js';
import { ServiceError } from '../errors.js';
import type { Listing } from '../listing.js';
import type { OnDrain } from '../operation/drain.js';
import { adviceOn, type Approval, isOpen } from './approval.js';
import { type ApprovalQuery, ApprovalRepository, type ApprovalRow } from './approval.repository.js';
import { ApprovalSender } from './approval-sender.js';

const LOOK_EVERY_MS = 400;
const TIDY_EVERY_MS = 60_000;

/** Reading and deciding approvals. */
@Injectable()
export class Approvals implements OnApplicationBootstrap, OnDrain, OnModuleDestroy {
  /** Runs before each reading, so that nobody is told `pending` or `sending` of one that will never move. */
  readonly endStale = coalesce(() => this.approvals.endStale());

  private readonly logger = new Logger(Approvals.name);
  private timer?: NodeJS.Timeout;
  private isClosing = false;

  constructor(
    private readonly approvals: ApprovalRepository,
    private readonly sender: ApprovalSender,
    private readonly clients: ClientRepository,
    private readonly gate: Gate,
    private readonly catalog: Catalog,
  ) {}

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => void this.tidy(), TIDY_EVERY_MS).unref();
  }

  onDrain(): void {
    this.isClosing = true;
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  async list(caller: Caller, query: ApprovalQuery): Promise<Listing<Approval>> {
    await this.endStale();
    const { items, next } = await this.approvals.list({ ...query, client: clientIdOf(caller) ?? query.client });
    const names = await this.clients.namesIn(items);
    return { items: await Promise.all(items.map((row) => this.viewOf(row, names.get(row.clientId)))), next };
  }

  /** Another app's approval is as good as absent. */
  async find(caller: Caller, id: string): Promise<Approval | undefined> {
    const row = await this.currentRow(id);
    return row && maySee(caller, row) ? this.describe(row) : undefined;
  }

  async get(caller: Caller, id: string): Promise<Approval> {
    const approval = await this.find(caller, id);
    if (!approval) throw new ServiceError('not_found', `There is no approval with the id "${id}".`);
    return approval;
  }

  /** The approval once it has ended, or as it is after `limitMs`. It polls, since a sender's death announces nothing. */
  async wait(caller: Caller, id: string, limitMs: number, hangUp: AbortSignal): Promise<Approval> {
    const deadline = performance.now() + limitMs;
    for (;;) {
      const approval = await this.get(caller, id);
      const leftMs = deadline - performance.now();
      if (!isOpen(approval) || leftMs <= 0 || hangUp.aborted || this.isClosing) return approval;
      await sleep(Math.min(LOOK_EVERY_MS, leftMs));
    }
  }

  /** Answers as the call does. */
  async approve(caller: Caller, id: string, requestId?: string): Promise<CallAnswer> {
    await this.demandPending(caller, id);
    // What another process changed a moment ago may not have been announced here yet.
    await Promise.all([this.gate.refresh(), this.catalog.refresh()]);
    const answer = await this.sender.send(id, { requestId });
    if (!answer) throw notPending(await this.get(caller, id));
    return answer;
  }

  async deny(caller: Caller, id: string, reason?: string): Promise<Approval> {
    await this.demandPending(caller, id);
    const wasPending = await this.approvals.deny(id, reason?.trim() || undefined);
    const approval = await this.get(caller, id);
    if (!wasPending) throw notPending(approval);
    return approval;
  }

  async describe(row: ApprovalRow): Promise<Approval> {
    return this.viewOf(row, (await this.clients.namesIn([row])).get(row.clientId));
  }

  private async demandPending(caller: Caller, id: string): Promise<void> {
    demand(caller, 'operator');
    const approval = await this.get(caller, id);
    if (approval.status !== 'pending') throw notPending(approval);
  }

  private async currentRow(id: string): Promise<ApprovalRow | null> {
    await this.endStale();
    return this.approvals.find(id);
  }

  private async viewOf(row: ApprovalRow, app: ClientName | undefined): Promise<Approval> {
    const { id, status, tool, version, isDestructive, via, createdAt, expiresAt } = row;
    // One row under a lost key must not make the whole list unreadable.
    const call = await this.approvals.openCall(row).catch(() => undefined);
    const answer = await this.approvals.openAnswer(row).catch(() => undefined);
    const { error, reason } = await this.approvals.openCause(row);
    const obstacle = status === 'pending' ? await this.sender.obstacleTo(row) : undefined;
    return {
      id,
      status,
      advice: adviceOn({ status, obstacle, reason }),
      tool,
      version,
      isDestructive,
      client: row.clientId ? { id: row.clientId, name: app?.name, isRevoked: app?.isRevoked || undefined } : undefined,
      via,
      login: row.loginId ?? undefined,
      input: call?.input,
      preview: call?.preview,
      ...answer,
      error,
      obstacle,
      reason,
      standingApproval: row.standingApprovalId ?? undefined,
      createdAt,
      expiresAt,
      decidedAt: row.decidedAt ?? undefined,
      endedAt: row.endedAt ?? undefined,
    };
  }

  /** If Postgres is away, it is simply done next time. */
  private async tidy(): Promise<void> {
    try {
      await this.endStale();
    } catch (error) {
      this.logger.debug(messageOf(error));
    }
  }
}

function notPending({ status, error }: Approval): ServiceError {
  const reason = status === 'expired' && error ? ` ${error.detail}` : '';
  return new ServiceError('conflict', `The approval is no longer pending; its status is "${status}".${reason}`);
}

import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type JsonObject, messageOf } from '#recipes';
import { type ClientName, ClientRepository } from '../access/client.repository.js';
import { Gate } from '../access/gate.js';
import { type Caller, isHeld, isOwn, may, objectionToDeciding, overseenBy, reaches } from '../domain/policy.js';
import { type UserName, UserRepository } from '../access/user.repository.js';
import type { CallAnswer } from '../execution/call.js';
import { Catalog } from '../catalog/catalog.js';
import { splitName } from '../domain/names.js';
import { coalesce } from '../database/coalesce.js';
import { failureOf, ServiceError, withoutQuotes } from '../errors.js';
import type { Listing } from '../database/listing.js';
import type { OnDrain } from '../drain.js';
import { adviceOn, type Approval, isOpen } from './approval.js';
import { type ApprovalQuery, ApprovalRepository, type ApprovalRow, type ApprovalScope } from './approval.repository.js';
import { ApprovalSender } from './approval-sender.js';

const LOOK_EVERY_MS = 400;
const TIDY_EVERY_MS = 60_000;
const RESULT_WITHHELD = 'It was sent with a personal login, so only its caller can read the result.';

interface Names {
  apps: Map<string | null, ClientName>;
  users: Map<string | null, UserName>;
}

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
    private readonly users: UserRepository,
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
    const { items, next } = await this.approvals.list(query, this.scopesOf(caller));
    const names = await this.namesIn(items);
    return { items: await Promise.all(items.map((row) => this.viewOf(caller, row, names))), next };
  }

  /** Another's approval is as good as absent, except to an approver. */
  async find(caller: Caller, id: string): Promise<Approval | undefined> {
    const row = await this.rowFor(caller, id);
    return row && this.describe(caller, row);
  }

  async get(caller: Caller, id: string): Promise<Approval> {
    const approval = await this.find(caller, id);
    if (!approval) throw noSuchApproval(id);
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
    // What another process changed a moment ago may not have been announced here yet.
    await Promise.all([this.gate.refresh(), this.catalog.refresh()]);
    const isWithheld = isWithheldFrom(caller, await this.decidable(caller, id));
    const answer = await this.sender.send(id, { by: caller, requestId }).catch((error: unknown) => {
      if (!isWithheld) throw error;
      const { code, detail } = withoutQuotes(failureOf(error));
      throw new ServiceError(code, detail, { cause: error });
    });
    if (!answer) throw notPending(await this.get(caller, id));
    return isWithheld ? withoutResult(answer) : answer;
  }

  async deny(caller: Caller, id: string, reason?: string): Promise<Approval> {
    await this.decidable(caller, id);
    const wasPending = await this.approvals.deny(caller, id, reason?.trim() || undefined);
    const approval = await this.get(caller, id);
    if (!wasPending) throw notPending(approval);
    return approval;
  }

  async describe(caller: Caller, row: ApprovalRow): Promise<Approval> {
    return this.viewOf(caller, row, await this.namesIn([row]));
  }

  private async decidable(caller: Caller, id: string): Promise<ApprovalRow> {
    const row = await this.rowFor(caller, id);
    if (!row) throw noSuchApproval(id);
    const objection = this.objectionTo(caller, row);
    if (objection) throw new ServiceError('forbidden', objection);
    if (row.status !== 'pending') throw notPending(await this.describe(caller, row));
    return row;
  }

  /** Why the caller may not decide it. */
  objectionTo(caller: Caller, row: ApprovalRow): string | undefined {
    return objectionToDeciding(caller, row, this.catalog.rulesOf(splitName(row.tool).droplet));
  }

  private async rowFor(caller: Caller, id: string): Promise<ApprovalRow | undefined> {
    await this.endStale();
    const row = await this.approvals.find(id);
    return row && (isOwn(caller, row) || (may(caller, 'approver') && reaches(caller, row.tool))) ? row : undefined;
  }

  /** What `rowFor` lets through. */
  private scopesOf(caller: Caller): ApprovalScope[] {
    if (!may(caller, 'approver')) return [overseenBy(caller)];
    if (!isHeld(caller)) return [{}];
    const tools = this.catalog.allTools().flatMap(({ name }) => (reaches(caller, name) ? name : []));
    return [overseenBy(caller), { tools }];
  }

  private async namesIn(rows: ApprovalRow[]): Promise<Names> {
    const userIds = rows.flatMap(({ userId, decidedBy }) => [userId, decidedBy]);
    return { apps: await this.clients.namesIn(rows), users: await this.users.namesOf(userIds) };
  }

  private async viewOf(caller: Caller, row: ApprovalRow, names: Names): Promise<Approval> {
    const app = names.apps.get(row.clientId);
    const isWithheld = isWithheldFrom(caller, row);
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
      user: names.users.get(row.userId)!,
      client: row.clientId ? { id: row.clientId, name: app?.name, isRevoked: app?.isRevoked || undefined } : undefined,
      via: via as Approval['via'],
      login: row.loginId ?? undefined,
      input: call?.input as JsonObject | undefined,
      preview: call && isWithheld ? { ...call.preview, changes: undefined } : call?.preview,
      ...(answer && isWithheld ? withoutResult(answer) : answer),
      error: error && isWithheld ? withoutQuotes(error) : error,
      obstacle,
      mayDecide: status === 'pending' && caller.kind === 'person' ? !this.objectionTo(caller, row) : undefined,
      decidedBy: names.users.get(row.decidedBy),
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

/** An approver reads what is to be sent, and not what another's account holds or answers. */
function isWithheldFrom(caller: Caller, row: ApprovalRow): boolean {
  return row.isPrivate && !isOwn(caller, row);
}

function withoutResult({ meta: { strategy, version, durationMs } }: CallAnswer): CallAnswer {
  return { result: null, meta: { strategy, version, durationMs, notice: RESULT_WITHHELD } };
}

function noSuchApproval(id: string): ServiceError {
  return new ServiceError('not_found', `There is no approval with the id "${id}".`);
}

function notPending({ status, error }: Approval): ServiceError {
  const reason = status === 'expired' && error ? ` ${error.detail}` : '';
  return new ServiceError('conflict', `The approval is no longer pending; its status is "${status}".${reason}`);
}

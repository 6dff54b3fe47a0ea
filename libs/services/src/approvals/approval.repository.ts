import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  DataSource,
  type EntityManager,
  type FindOptionsWhere,
  In,
  IsNull,
  LessThan,
  Not,
  type QueryDeepPartialEntity,
  Raw,
} from 'typeorm';
import type { JsonObject } from '#recipes';
import type { ApprovalStatus } from '../domain/approval-status.js';
import { type Caller, callerIdOf, type Owner, ownerOf } from '../domain/policy.js';
import { type Actor, Audit, TOOLDROP, userIdOf } from '../audit/audit.js';
import type { CallAnswer } from '../execution/call.js';
import { Cipher } from '../vault/cipher.js';
import { isUuid } from '../database/columns.js';
import { ApprovalEntity } from '../database/entities/consent.entities.js';
import { type Listing, pageOf, type PageRequest } from '../database/listing.js';
import { log } from '../logging/log.js';
import { metrics } from '../metrics/metrics.js';
import { placeOf, SealedColumn, UNREADABLE } from '../vault/sealed-columns.js';
import type { Approval, AskedCall, Binding, Outcome } from './approval.js';

export type ApprovalRow = ApprovalEntity;
export type NewApproval = Binding &
  Pick<ApprovalRow, 'via' | 'isPrivate' | 'isDestructive' | 'fingerprint' | 'keyHash'>;

export interface ApprovalQuery extends PageRequest {
  /** `decided` is any but `pending`. */
  status?: ApprovalStatus | 'decided';
  tool?: string;
  client?: string;
}

export interface ApprovalScope {
  clientId?: string;
  userId?: string;
  tools?: string[];
}

/** Who lets a call through: a person, or a standing approval. */
export interface Consent {
  by?: Caller;
  standingApprovalId?: string;
}

/** One change of status, with its entry in the audit log. */
interface Move {
  where: FindOptionsWhere<ApprovalRow>;
  /** Further SQL that the row must satisfy. */
  condition?: string;
  set: QueryDeepPartialEntity<ApprovalRow>;
  actor: Actor;
  type: string;
}

const NOW = (): string => 'now()';

const IS_OUTDATED = 'EXISTS (SELECT FROM tools WHERE name = approvals.tool_name AND version <> approvals.version)';
const STILL_STANDS = `EXISTS (SELECT FROM standing_approvals standing
  WHERE standing.id = :standingApprovalId AND (standing.expires_at IS NULL OR standing.expires_at > now()))`;
// The lock can be had only if its process is dead. The age covers a machine that vanished without closing its sockets.
const IS_ABANDONED = `CASE WHEN status = 'sending' THEN decided_at < now() - interval '5 minutes'
  OR pg_try_advisory_xact_lock_shared(hashtextextended(sender::text, 0)) END`;

const STOPPED_BEFORE = 'toolDrop stopped before it sent anything. Call again.';
const STOPPED_AFTER = 'toolDrop stopped while it was sending this, so it may or may not have been done.';
const OUTDATED = 'The tool has another version now, which may send something else. Call again for a new preview.';

/** Every change of status is one conditional statement, so that of several processes exactly one makes it. */
@Injectable()
export class ApprovalRepository {
  private readonly details: SealedColumn<'approvals', string>;

  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly audit: Audit,
  ) {
    this.details = new SealedColumn(cipher, 'approvals', 'detail');
  }

  async find(id: string): Promise<ApprovalRow | null> {
    return isUuid(id) ? this.database.manager.findOneBy(ApprovalEntity, { id }) : null;
  }

  /** Newest first. Of those that fit any of the `scopes`. */
  async list(query: ApprovalQuery, scopes: ApprovalScope[]): Promise<Listing<ApprovalRow>> {
    const { status, tool, client, cursor, limit } = query;
    const where = {
      ...(status && { status: status === 'decided' ? Not<ApprovalStatus>('pending') : status }),
      ...(tool && { tool }),
      ...(client && { clientId: client }),
      ...(cursor && { position: LessThan(cursor) }),
    };
    const rows = await this.database.manager.find(ApprovalEntity, {
      where: scopes.flatMap(({ tools, ...owner }) => {
        if (tool && tools?.includes(tool) === false) return [];
        return { ...(tools && { tool: In(tools) }), ...where, ...owner };
      }),
      order: { position: 'DESC' },
      take: limit + 1,
    });
    return pageOf(rows, query, ({ position }) => position);
  }

  openCall({ id, request }: ApprovalRow): Promise<AskedCall> {
    return this.cipher.open(request, placeOf('approvals', 'request', id));
  }

  async openAnswer({ id, answer }: ApprovalRow): Promise<CallAnswer | undefined> {
    return answer ? this.cipher.open<CallAnswer>(answer, placeOf('approvals', 'answer', id)) : undefined;
  }

  /** Why it ended as it did. */
  async openCause({ id, error, detail }: ApprovalRow): Promise<Pick<Approval, 'error' | 'reason'>> {
    const opened = await this.details.openOr(id, detail, undefined);
    if (!error) return { reason: opened };
    return { error: { code: error.code, detail: error.detail ?? opened ?? UNREADABLE.detail } };
  }

  /** One caller's requests pass one at a time, in all processes, so that twins find each other. */
  inTurn<T>(caller: Caller, work: (transaction: EntityManager) => Promise<T>): Promise<T> {
    return this.database.transaction(async (transaction) => {
      const name = `approvals of ${callerIdOf(ownerOf(caller))}`;
      await transaction.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [name]);
      return work(transaction);
    });
  }

  findByKey(keyHash: string, transaction: EntityManager): Promise<ApprovalRow | null> {
    return transaction.findOneBy(ApprovalEntity, { keyHash });
  }

  /** The open approval of the same call. A new key adopts one that has none, but two keys mean two calls. */
  async join(fingerprints: string[], keyHash: string | null, transaction: EntityManager): Promise<ApprovalRow | null> {
    const twin = await transaction.findOne(ApprovalEntity, {
      where: {
        fingerprint: In(fingerprints),
        status: In(['pending', 'sending']),
        ...(keyHash && { keyHash: IsNull() }),
      },
      order: { position: 'ASC' },
    });
    if (twin && keyHash) await transaction.update(ApprovalEntity, { id: twin.id }, { keyHash });
    return twin;
  }

  /** The same call, if a standing approval let it through in the last `seconds` and it may have changed the site. */
  findJustSent(fingerprints: string[], seconds: number, transaction: EntityManager): Promise<ApprovalRow | null> {
    return transaction.findOne(ApprovalEntity, {
      where: {
        fingerprint: In(fingerprints),
        status: In(['succeeded', 'unknown']),
        standingApprovalId: Not(IsNull()),
        endedAt: Raw((column) => `${column} > now() - make_interval(secs => ${seconds})`),
      },
      order: { position: 'DESC' },
    });
  }

  countPending({ userId, clientId }: Owner, transaction: EntityManager): Promise<number> {
    return transaction.countBy(ApprovalEntity, { userId, clientId: clientId ?? IsNull(), status: 'pending' });
  }

  async add(
    caller: Caller,
    { call, lifeSeconds, ...columns }: NewApproval & { call: AskedCall; lifeSeconds: number },
    transaction: EntityManager,
  ): Promise<ApprovalRow> {
    const id = randomUUID();
    await transaction.insert(ApprovalEntity, {
      ...columns,
      id,
      status: 'pending',
      ...ownerOf(caller),
      request: await this.cipher.seal(call, placeOf('approvals', 'request', id)),
      expiresAt: () => `now() + make_interval(secs => ${lifeSeconds})`,
    });
    const row = await transaction.findOneByOrFail(ApprovalEntity, { id });
    await this.audit.record(caller, 'approval.requested', factsOf(row), transaction);
    observe(row);
    return row;
  }

  /** Gives a row that is still pending a fuller preview. */
  async amend(row: ApprovalRow, call: AskedCall): Promise<ApprovalRow> {
    const request = await this.cipher.seal(call, placeOf('approvals', 'request', row.id));
    await this.database.manager.update(ApprovalEntity, { id: row.id, status: 'pending' }, { request });
    return (await this.find(row.id)) ?? row;
  }

  /** Gives the row to the one who may send it: once, and only while it is pending and in time. */
  async claim(id: string, sender: string, { by, standingApprovalId }: Consent): Promise<ApprovalRow | undefined> {
    const [row] = await this.move(
      {
        where: { id, status: 'pending', expiresAt: Raw((column) => `${column} > now()`) },
        condition: standingApprovalId && STILL_STANDS,
        set: { status: 'sending', sender, standingApprovalId, decidedAt: NOW, decidedBy: by?.id },
        actor: by ?? TOOLDROP,
        type: 'approval.approved',
      },
      { standingApprovalId },
    );
    return row;
  }

  /** True once only, and not after another process has given the row up for lost. */
  async markSent(id: string): Promise<boolean> {
    const where = { id, status: 'sending', sentAt: IsNull() } as const;
    return (await this.database.manager.update(ApprovalEntity, where, { sentAt: NOW })).affected === 1;
  }

  /** A sender that was taken for dead knows better, so it replaces `unknown` too. */
  async end(id: string, outcome: Outcome): Promise<void> {
    const { status } = outcome;
    const details =
      status === 'succeeded'
        ? {
            error: null,
            detail: null,
            answer: await this.cipher.seal(outcome.answer, placeOf('approvals', 'answer', id)),
          }
        : {
            error: { code: outcome.error.code },
            detail: await this.details.seal(id, outcome.error.detail),
          };
    await this.move({
      where: { id, status: In(['sending', 'unknown']) },
      set: { status, ...details, endedAt: NOW },
      actor: TOOLDROP,
      type: status === 'expired' ? 'approval.expired' : `write.${status}`,
    });
  }

  /** False if it was not pending. */
  async deny(by: Caller, id: string, reason?: string): Promise<boolean> {
    return (await this.move(denial(by, { id }, await this.details.seal(id, reason)))).length === 1;
  }

  async denyAllOf(
    actor: Actor,
    owner: { clientId: string } | { userId: string },
    transaction: EntityManager,
  ): Promise<void> {
    await this.move(denial(actor, owner, null), {}, transaction);
  }

  /** Ends what nobody else will end: approvals past their time or version, and those whose sender died. */
  async endStale(): Promise<void> {
    const anyStale = `SELECT FROM approvals WHERE status IN ('pending', 'sending')
      AND (status = 'pending' AND (expires_at <= now() OR ${IS_OUTDATED}) OR ${IS_ABANDONED}) LIMIT 1`;
    if ((await this.database.query<unknown[]>(anyStale)).length === 0) return;

    const end = (type: string, where: Move['where'], condition: string, set: Move['set']): Promise<unknown> =>
      this.move({ where, condition, set: { ...set, endedAt: NOW }, actor: TOOLDROP, type });
    await end('approval.expired', { status: 'pending' }, 'expires_at <= now()', { status: 'expired' });
    await end('approval.expired', { status: 'pending' }, IS_OUTDATED, { status: 'expired', error: outdatedError() });
    await end('write.failed', { status: 'sending', sentAt: IsNull() }, IS_ABANDONED, {
      status: 'failed',
      error: { code: 'service_unavailable', detail: STOPPED_BEFORE },
    });
    await end('write.unknown', { status: 'sending' }, IS_ABANDONED, {
      status: 'unknown',
      error: { code: 'outcome_unknown', detail: STOPPED_AFTER },
    });
  }

  private async move(move: Move, parameters: object = {}, outer = this.database.manager): Promise<ApprovalRow[]> {
    const { where, condition, set, actor, type } = move;
    const moved = await outer.transaction(async (transaction) => {
      const update = transaction.createQueryBuilder().update(ApprovalEntity).set(set).where(where);
      if (condition) update.andWhere(`(${condition})`, parameters);
      const ids = ((await update.returning('id').execute()).raw as { id: string }[]).map(({ id }) => id);
      const rows = ids.length > 0 ? await transaction.findBy(ApprovalEntity, { id: In(ids) }) : [];
      for (const row of rows) await this.audit.record(actor, type, factsOf(row), transaction);
      return rows;
    });
    for (const row of moved) observe(row);
    return moved;
  }
}

function denial(actor: Actor, which: Move['where'], detail: Buffer | null): Move {
  const set = { status: 'denied', detail, decidedAt: NOW, decidedBy: userIdOf(actor), endedAt: NOW } as const;
  return { where: { ...which, status: 'pending' }, set, actor, type: 'approval.denied' };
}

export function outdatedError(): { code: 'conflict'; detail: string } {
  return { code: 'conflict', detail: OUTDATED };
}

function observe({ id, tool, status, clientId, error }: ApprovalRow): void {
  metrics.approvals.inc({ status });
  const facts = { approval: id, tool, status, client: clientId ?? undefined, code: error?.code };
  log[status === 'unknown' ? 'warn' : 'info'](facts, `Approval ${status}`);
}

function factsOf(row: ApprovalRow): JsonObject {
  const { id, tool, version, via, userId, clientId, loginId, standingApprovalId, error } = row;
  const optional = {
    client: clientId,
    login: loginId,
    standingApproval: standingApprovalId,
    code: error?.code ?? null,
  };
  const present = Object.entries(optional).filter(([, value]) => value !== null);
  return { approval: id, tool, version, via, caller: userId, ...Object.fromEntries(present) };
}

import { Injectable } from '@nestjs/common';
import { And, DataSource, type EntityManager, LessThan, Like, MoreThanOrEqual, type Repository } from 'typeorm';
import type { JsonObject } from '#recipes';
import { OPERATOR_ID } from '../domain/policy.js';
import { isUuid } from '../database/columns.js';
import { AuditEntity } from '../database/entities/consent.entities.js';
import { ServiceError } from '../errors.js';
import { type Listing, pageOf, type PageRequest } from '../database/listing.js';

export type AuditEntry = AuditEntity;

/** What toolDrop does by itself, such as letting an approval expire. */
export const TOOLDROP = { kind: 'tooldrop' } as const;
/** A `Caller` is one. */
export type Actor =
  { kind: 'person'; id: string } | { kind: 'app'; id: string; person: { id: string } } | typeof TOOLDROP;

/** The person who acted, or whose app did. */
export function userIdOf(actor: Actor): string | null {
  if (actor.kind === 'tooldrop') return null;
  return actor.kind === 'app' ? actor.person.id : actor.id;
}

export interface AuditQuery extends PageRequest {
  /** A whole type, or the word before its dot. */
  type?: string;
  client?: string;
  user?: string;
  /** RFC 3339. `since` is included, and `until` is not. */
  since?: string;
  until?: string;
}

/** The record of who allowed and did what. Entries are not encrypted, so they hold no input and no secret. */
@Injectable()
export class Audit {
  private readonly entries: Repository<AuditEntity>;

  constructor(database: DataSource) {
    this.entries = database.getRepository(AuditEntity);
  }

  /**
   * `type` is `thing.happened`, and `data.client` names the app that the entry is about. Given the transaction of the
   * change, the entry and the change stand or fall together.
   */
  async record(
    actor: Actor,
    type: string,
    data: JsonObject,
    transaction: EntityManager = this.entries.manager,
  ): Promise<void> {
    const about = typeof data.client === 'string' && isUuid(data.client) ? data.client : null;
    const clientId = actor.kind === 'app' ? actor.id : about;
    const userId = userIdOf(actor);
    const kind = actor.kind !== 'person' ? actor.kind : userId === OPERATOR_ID ? 'operator' : 'user';
    await transaction.insert(AuditEntity, { type, actor: kind, userId, clientId, data: data as object });
  }

  /** Newest first. */
  async list(query: AuditQuery): Promise<Listing<AuditEntry>> {
    const { type, client, user, since, until, cursor, limit } = query;
    const times = [since ? MoreThanOrEqual(new Date(since)) : [], until ? LessThan(new Date(until)) : []].flat();
    if ([since, until].some((time) => time && Number.isNaN(Date.parse(time)))) {
      throw new ServiceError('invalid_input', 'since and until must be times such as 2026-01-31T00:00:00Z.');
    }
    const where = {
      ...(type && { type: type.includes('.') ? type : Like(`${type}.%`) }),
      ...(client && { clientId: client }),
      ...(user && { userId: user }),
      ...(times.length > 0 && { createdAt: And(...times) }),
      ...(cursor && { id: LessThan(cursor) }),
    };
    return pageOf(await this.entries.find({ where, order: { id: 'DESC' }, take: limit + 1 }), query, ({ id }) => id);
  }

  async get(id: string): Promise<AuditEntry> {
    const entry = /^\d{1,18}$/.test(id) ? await this.entries.findOneBy({ id }) : null;
    if (!entry) throw new ServiceError('not_found', `There is no audit entry with the id "${id}".`);
    return entry;
  }
}

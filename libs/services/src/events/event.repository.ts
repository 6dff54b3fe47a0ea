import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, IsNull, LessThan, MoreThan, Not, type Repository } from 'typeorm';
import type { JsonObject } from '#recipes';
import { Cipher } from '../vault/cipher.js';
import { isUuid } from '../database/columns.js';
import { EventEntity } from '../database/entities/webhook.entities.js';
import { type Listing, pageOf, type PageRequest } from '../database/listing.js';
import { placeOf } from '../vault/sealed-columns.js';
import type { Attempt, Delivery, DeliveryStatus, NewEvent, WebhookEvent } from '../domain/webhook.js';
import { WebhookRepository } from './webhook.repository.js';

/** More than a day of retries makes. */
const ATTEMPTS_KEPT = 50;

export interface DeliveryQuery extends PageRequest {
  status?: DeliveryStatus;
}

export interface HistoryQuery extends PageRequest {
  /** A sequence number. With it the events come oldest first, and without it newest first. */
  after?: number;
}

@Injectable()
export class EventRepository {
  private readonly events: Repository<EventEntity>;

  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly webhooks: WebhookRepository,
  ) {
    this.events = database.getRepository(EventEntity);
  }

  /** Queues an event, unless there is no such webhook. Its lock makes the order of events that of their commits. */
  async append(webhookId: string, { type, data }: NewEvent, manager: EntityManager): Promise<void> {
    const webhook = await this.webhooks.lock(webhookId, manager);
    if (!webhook) return;
    const [[counted]] = await manager.query<[{ sequence: number }[]]>(
      'UPDATE webhooks SET sequence = sequence + 1 WHERE id = $1 RETURNING sequence',
      [webhookId],
    );
    const event = { id: randomUUID(), type, data, timestamp: new Date() };
    const delivery = webhook.url
      ? ({ status: 'pending', nextAttemptAt: event.timestamp } as const)
      : ({ status: 'unsent' } as const);
    await this.insert(event, { webhookId, sequence: counted?.sequence, attempts: [], ...delivery }, manager);
  }

  /** Logs an event that was sent past the queue. */
  async addSent(webhookId: string, event: WebhookEvent, attempt: Attempt): Promise<void> {
    const status = attempt.error ? 'failed' : 'delivered';
    await this.database.transaction(async (manager) => {
      const webhook = await this.webhooks.lock(webhookId, manager);
      if (!webhook) return;
      await this.insert(event, { webhookId, status, attempts: [attempt] }, manager);
      // A receiver can take a test and still refuse the event that waits.
      if (!attempt.error && (await manager.existsBy(EventEntity, { webhookId, status: 'pending' }))) return;
      await this.webhooks.noteAttempt(webhook, attempt, manager);
    });
  }

  async find(webhookId: string, id: string): Promise<Delivery | undefined> {
    const row = isUuid(id) ? await this.events.findOneBy({ webhookId, id }) : null;
    return row ? deliveryOf(row) : undefined;
  }

  /** Undefined if the event has been deleted meanwhile. */
  async dataOf(id: string): Promise<JsonObject | undefined> {
    const row = await this.events.findOne({ select: { id: true, data: true }, where: { id } });
    return row ? this.cipher.open<JsonObject>(row.data, placeOf('webhook_events', 'data', id)) : undefined;
  }

  /** Newest first. */
  async list(webhookId: string, query: DeliveryQuery): Promise<Listing<Delivery>> {
    const { status, cursor, limit } = query;
    const where = { webhookId, ...(status && { status }), ...(cursor && { position: LessThan(cursor) }) };
    const rows = await this.events.find({ where, order: { position: 'DESC' }, take: limit + 1 });
    const { items, next } = pageOf(rows, query, ({ position }) => position);
    return { items: items.map(deliveryOf), next };
  }

  /** One more than the limit, without tests. A cursor is a sequence number. */
  async history(webhookId: string, { after, cursor, limit }: HistoryQuery): Promise<Delivery[]> {
    // The column holds 32 bits, and Postgres refuses to compare it with more.
    const from = Math.min(Number(cursor ?? after ?? Infinity), 2 ** 31 - 1);
    const isForward = after !== undefined;
    const rows = await this.events.find({
      where: { webhookId, sequence: isForward ? MoreThan(from) : LessThan(from) },
      order: { position: isForward ? 'ASC' : 'DESC' },
      take: limit + 1,
    });
    return rows.map(deliveryOf);
  }

  /** The one that must be delivered before any other. */
  async firstPending(webhookId: string): Promise<Delivery | undefined> {
    const row = await this.events.findOne({ where: { webhookId, status: 'pending' }, order: { position: 'ASC' } });
    return row ? deliveryOf(row) : undefined;
  }

  async countPending(webhookIds: string[]): Promise<Map<string, number>> {
    const rows = await this.database.query<{ id: string; count: number }[]>(
      `SELECT webhook_id AS id, count(*)::integer AS count FROM webhook_events
       WHERE status = 'pending' AND webhook_id = ANY($1) GROUP BY webhook_id`,
      [webhookIds],
    );
    return new Map(rows.map(({ id, count }) => [id, count]));
  }

  /** The webhooks whose next attempt was due before this time. */
  async webhooksDueBefore(time: Date): Promise<string[]> {
    const rows = await this.database.query<{ id: string }[]>(
      `SELECT webhooks.id FROM webhooks JOIN (
         SELECT DISTINCT ON (webhook_id) webhook_id, next_attempt_at FROM webhook_events
         WHERE status = 'pending' ORDER BY webhook_id, position
       ) heads ON webhook_id = webhooks.id WHERE NOT is_gone AND next_attempt_at <= $1`,
      [time],
    );
    return rows.map(({ id }) => id);
  }

  /** A failed attempt without a next one ends the delivery. */
  async recordAttempt(webhookId: string, sent: Delivery, attempt: Attempt, nextAttemptAt?: Date): Promise<void> {
    const { id } = sent;
    await this.database.transaction(async (manager) => {
      const webhook = await this.webhooks.lock(webhookId, manager);
      const row = await manager.findOne(EventEntity, { where: { id }, lock: { mode: 'for_no_key_update' } });
      if (!webhook || !row) return;
      const changes: Partial<EventEntity> = { attempts: [...row.attempts, attempt].slice(-ATTEMPTS_KEPT) };
      // A failure does not undo what has happened while it was under way: a success, a cancellation, a new address.
      const isCurrent = row.status === 'pending' && row.queuedAt.getTime() === sent.queuedAt.getTime();
      if (!attempt.error) Object.assign(changes, { status: 'delivered', nextAttemptAt: null });
      else if (isCurrent)
        Object.assign(changes, { status: nextAttemptAt ? 'pending' : 'failed', nextAttemptAt: nextAttemptAt ?? null });
      await manager.update(EventEntity, { id }, changes);
      if (isCurrent || !attempt.error) await this.webhooks.noteAttempt(webhook, attempt, manager);
    });
  }

  async requeue(id: string): Promise<void> {
    const now = new Date();
    await this.events.update({ id, sequence: Not(IsNull()) }, { status: 'pending', queuedAt: now, nextAttemptAt: now });
  }

  /** Whether it was pending. */
  async giveUp(id: string): Promise<boolean> {
    const { affected } = await this.events.update({ id, status: 'pending' }, { status: 'failed', nextAttemptAt: null });
    return affected === 1;
  }

  private async insert(event: WebhookEvent, delivery: Partial<EventEntity>, manager: EntityManager): Promise<void> {
    const { id, type, timestamp } = event;
    const data = await this.cipher.seal(event.data, placeOf('webhook_events', 'data', id));
    await manager.insert(EventEntity, { id, type, data, queuedAt: timestamp, createdAt: timestamp, ...delivery });
  }
}

function deliveryOf({
  id,
  type,
  sequence,
  status,
  attempts,
  queuedAt,
  nextAttemptAt,
  createdAt,
}: EventEntity): Delivery {
  return {
    id,
    type,
    sequence: sequence ?? undefined,
    status,
    attempts,
    queuedAt,
    nextAttemptAt: nextAttemptAt ?? undefined,
    timestamp: createdAt,
  };
}

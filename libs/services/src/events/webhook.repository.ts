import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, In, IsNull, Not } from 'typeorm';
import { Cipher } from '../vault/cipher.js';
import { WatchEntity } from '../database/entities/watch.entity.js';
import { EventEntity, WebhookEntity } from '../database/entities/webhook.entities.js';
import { placeOf } from '../vault/sealed-columns.js';
import { newSecret } from './signing.js';
import type { Address, Attempt, Target, Webhook } from '../domain/webhook.js';

/** A transaction that touches several of them locks the watch, then its webhook, then events. */
@Injectable()
export class WebhookRepository {
  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
  ) {}

  /** Gives its secret, unless it was there already. */
  async add(
    { id, watchId, userId }: Pick<Webhook, 'id'> & Partial<Pick<Webhook, 'watchId' | 'userId'>>,
    address: Address | undefined,
    manager = this.database.manager,
  ): Promise<string | undefined> {
    const secret = newSecret();
    const target = await this.seal(id, { ...address, secret, retired: [] });
    const inserted = await manager.query<unknown[]>(
      'INSERT INTO webhooks (id, watch_id, user_id, target) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id',
      [id, watchId, userId, target],
    );
    return inserted.length > 0 ? secret : undefined;
  }

  async find(id: string): Promise<Webhook | undefined> {
    return (await this.findAll([id]))[0];
  }

  async findAll(ids: string[]): Promise<Webhook[]> {
    const rows = await this.database.manager.findBy(WebhookEntity, { id: In(ids) });
    return Promise.all(rows.map((row) => this.open(row)));
  }

  /** Of the people who have one of their own. */
  async personalIds(): Promise<string[]> {
    const rows = await this.database.manager.find(WebhookEntity, {
      select: { id: true },
      where: { userId: Not(IsNull()) },
    });
    return rows.map(({ id }) => id);
  }

  /** Keeps it from changing until the transaction ends. */
  async lock(id: string, manager: EntityManager): Promise<Webhook | undefined> {
    const row = await manager.findOne(WebhookEntity, { where: { id }, lock: { mode: 'for_no_key_update' } });
    return row ? this.open(row) : undefined;
  }

  changeTarget(
    id: string,
    change: (old: Target) => Target,
    outer = this.database.manager,
  ): Promise<Target | undefined> {
    return outer.transaction(async (manager) => {
      const webhook = await this.lock(id, manager);
      if (!webhook) return undefined;
      const target = change(webhook);
      await manager.update(WebhookEntity, { id }, { target: await this.seal(id, target) });
      return target;
    });
  }

  /** What is pending goes to the new address at once, or nowhere if there is none. */
  async setAddress(id: string, address: Address | undefined, outer = this.database.manager): Promise<void> {
    await outer.transaction(async (manager) => {
      await this.changeTarget(id, (old) => ({ ...old, url: address?.url, format: address?.format }), manager);
      await manager.update(WebhookEntity, { id }, { problem: null });
      if (!address) {
        await manager.update(
          EventEntity,
          { webhookId: id, status: 'pending' },
          { status: 'unsent', nextAttemptAt: null },
        );
      }
      await this.reopen(id, manager);
    });
  }

  /** Keeps count of the failures in a row. The webhook is locked. */
  async noteAttempt({ id, problem: old }: Webhook, { at, error }: Attempt, manager: EntityManager): Promise<void> {
    const problem = error ? { since: old?.since ?? at, failures: (old?.failures ?? 0) + 1, error } : null;
    if (problem ?? old) await manager.update(WebhookEntity, { id }, { problem });
  }

  /** Stops its deliveries and pauses its watch, unless its address has changed since. What is pending stays so. */
  async markGone({ id, url }: Webhook): Promise<void> {
    await this.database.transaction(async (manager) => {
      await manager.query('SELECT FROM watches WHERE id = $1 FOR NO KEY UPDATE', [id]);
      if ((await this.lock(id, manager))?.url !== url) return;
      await manager.update(WatchEntity, { id, pausedBy: IsNull() }, { pausedBy: 'receiver' });
      await manager.update(WebhookEntity, { id }, { isGone: true });
    });
  }

  /** What is pending gets a new day of attempts, starting now. */
  async reopen(id: string, manager: EntityManager): Promise<void> {
    const now = new Date();
    await manager.update(WebhookEntity, { id }, { isGone: false });
    await manager.update(EventEntity, { webhookId: id, status: 'pending' }, { queuedAt: now, nextAttemptAt: now });
  }

  async remove(id: string): Promise<void> {
    await this.database.manager.delete(WebhookEntity, { id });
  }

  private seal(id: string, { url, format, secret, retired }: Target): Promise<Buffer> {
    return this.cipher.seal({ url, format, secret, retired }, placeOf('webhooks', 'target', id));
  }

  private async open({ id, watchId, userId, isGone, problem, target }: WebhookEntity): Promise<Webhook> {
    return {
      id,
      watchId,
      userId,
      isGone,
      problem,
      ...(await this.cipher.open<Target>(target, placeOf('webhooks', 'target', id))),
    };
  }
}

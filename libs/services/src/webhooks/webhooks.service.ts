import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { JsonObject } from '#recipes';
import type { Caller } from '../access/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { ServiceError } from '../errors.js';
import type { Listing } from '../listing.js';
import { type DeliveryQuery, EventRepository, type HistoryQuery } from './event.repository.js';
import { parseReceiverUrl, Receivers } from './receivers.js';
import { withNewSecret } from './signing.js';
import { type Delivery, OPERATOR_WEBHOOK, originOf, type Webhook, type WebhookEvent } from './webhook.js';
import { WebhookRepository } from './webhook.repository.js';

/** A page of history ends with the event that makes it longer than this. */
const MAX_PAGE_CHARACTERS = 4_000_000;

export type History = Listing<WebhookEvent & { sequence: number }>;

export interface OperatorWebhook {
  url: string;
  isGone: boolean;
  pendingDeliveries: number;
  /** Only when it is new. */
  secret?: string;
}

/** What can be done by hand with any webhook. Whether the caller may is decided by whoever knows its id. */
@Injectable()
export class WebhooksService {
  constructor(
    private readonly webhooks: WebhookRepository,
    private readonly events: EventRepository,
    private readonly receivers: Receivers,
    private readonly audit: Audit,
  ) {}

  async readOperators(): Promise<OperatorWebhook> {
    const { id, url = '', isGone } = await this.get(OPERATOR_WEBHOOK);
    return { url, isGone, pendingDeliveries: (await this.events.countPending([id])).get(id) ?? 0 };
  }

  /** One that exists keeps its secret and its pending notices. */
  async setOperators(caller: Caller, address: string): Promise<OperatorWebhook> {
    const url = parseReceiverUrl(address, 'url');
    const before = await this.operatorsReceiver();
    const secret = await this.webhooks.add(OPERATOR_WEBHOOK, url);
    if (!secret) await this.webhooks.setUrl(OPERATOR_WEBHOOK, url);
    const after = { receiver: originOf(url) };
    await this.audit.record(caller, 'webhook.set', { ...after, ...difference(before, after) });
    return { ...(await this.readOperators()), secret };
  }

  async removeOperators(caller: Caller): Promise<void> {
    const before = await this.operatorsReceiver();
    await this.webhooks.remove(OPERATOR_WEBHOOK);
    await this.audit.record(caller, 'webhook.removed', difference(before, { receiver: null }));
  }

  async rotateSecret(
    caller: Caller,
    id: string,
    overlapSeconds: number,
  ): Promise<{ secret: string; previousUntil?: string }> {
    const target = await this.webhooks.changeTarget(id, (old) => withNewSecret(old, overlapSeconds * 1000));
    if (!target) throw noWebhook();
    await this.audit.record(caller, 'webhook.secret_rotated', subjectOf(id));
    return { secret: target.secret, previousUntil: target.retired[0]?.until };
  }

  /** One attempt, ahead of the queue and without consequences for it. */
  async test(id: string): Promise<Delivery> {
    const webhook = await this.withAddress(id);
    const event = { id: randomUUID(), type: 'webhook.test' as const, timestamp: new Date(), data: subjectOf(id) };
    const { attempt } = await this.receivers.post(webhook, event);
    await this.events.addSent(id, event, attempt);
    return this.findDelivery(id, event.id);
  }

  listDeliveries(id: string, query: DeliveryQuery): Promise<Listing<Delivery>> {
    return this.events.list(id, query);
  }

  async getDelivery(id: string, deliveryId: string): Promise<Delivery & { data?: JsonObject }> {
    return { ...(await this.findDelivery(id, deliveryId)), data: await this.events.dataOf(deliveryId) };
  }

  /** With the same id, and for another day. It keeps its place in the order: one that is first is tried at once. */
  async redeliver(id: string, deliveryId: string): Promise<Delivery> {
    const { sequence } = await this.findDelivery(id, deliveryId);
    if (sequence === undefined) throw new ServiceError('conflict', 'A test is not delivered again. Send another.');
    if ((await this.withAddress(id)).isGone) {
      const remedy = id === OPERATOR_WEBHOOK ? 'Set the address again' : 'Resume the watch or give it another address';
      throw new ServiceError('conflict', `The receiver has answered 410 Gone. ${remedy} first.`);
    }
    await this.events.requeue(deliveryId);
    return this.findDelivery(id, deliveryId);
  }

  /** Lets later events past one that the receiver will never take. */
  async giveUp(id: string, deliveryId: string): Promise<Delivery> {
    await this.findDelivery(id, deliveryId);
    if (!(await this.events.giveUp(deliveryId))) throw new ServiceError('conflict', 'The delivery is not pending.');
    return this.findDelivery(id, deliveryId);
  }

  async history(id: string, query: HistoryQuery): Promise<History> {
    const items: History['items'] = [];
    let characters = 0;
    for (const { id: eventId, sequence = 0, type, timestamp } of await this.events.history(id, query)) {
      const isFull = items.length === query.limit || characters > MAX_PAGE_CHARACTERS;
      if (isFull) return { items, next: String(items.at(-1)?.sequence) };
      const data = await this.events.dataOf(eventId);
      if (!data) continue;
      items.push({ id: eventId, sequence, type, timestamp, data });
      characters += JSON.stringify(data).length;
    }
    return { items };
  }

  /** One under a lost key can still be replaced or removed. */
  private async operatorsReceiver(): Promise<{ receiver: string | null }> {
    const webhook = await this.webhooks.find(OPERATOR_WEBHOOK).catch(() => undefined);
    return { receiver: originOf(webhook?.url) };
  }

  private async get(id: string): Promise<Webhook> {
    const webhook = await this.webhooks.find(id);
    if (!webhook) throw noWebhook();
    return webhook;
  }

  private async withAddress(id: string): Promise<Webhook & { url: string }> {
    const { url, ...webhook } = await this.get(id);
    if (!url) throw new ServiceError('conflict', 'The watch has no webhook to deliver to.');
    return { ...webhook, url };
  }

  private async findDelivery(id: string, deliveryId: string): Promise<Delivery> {
    const delivery = await this.events.find(id, deliveryId);
    if (!delivery) throw new ServiceError('not_found', `There is no delivery with the id "${deliveryId}".`);
    return delivery;
  }
}

function subjectOf(id: string): JsonObject {
  return id === OPERATOR_WEBHOOK ? {} : { watch: id };
}

function noWebhook(): ServiceError {
  return new ServiceError('not_found', 'No webhook is set.', { remedy: { action: 'set_webhook' } });
}

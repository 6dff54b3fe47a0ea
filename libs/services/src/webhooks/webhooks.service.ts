import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { JsonObject } from '#recipes';
import type { Caller } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import {
  type Address,
  type Delivery,
  type DeliveryProblem,
  type Format,
  hasAddress,
  OPERATOR_WEBHOOK,
  type Webhook,
  type WebhookEvent,
} from '../domain/webhook.js';
import { ServiceError } from '../errors.js';
import type { Listing } from '../database/listing.js';
import { Messenger } from './messenger.js';
import { type AddressOrder, originOf, parseAddress, shownAddress } from './address.js';
import { type DeliveryQuery, EventRepository, type HistoryQuery } from '../events/event.repository.js';
import { Receivers } from './receivers.js';
import { withNewSecret } from '../events/signing.js';
import { WebhookRepository } from '../events/webhook.repository.js';

/** A page of history ends with the event that makes it longer than this. */
const MAX_PAGE_CHARACTERS = 4_000_000;

export type History = Listing<WebhookEvent & { sequence: number }>;

/** The operator's or a person's. */
export interface NoticeWebhook {
  url: string;
  format: Format;
  deliveryProblem?: DeliveryProblem;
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
    private readonly messenger: Messenger,
    private readonly audit: Audit,
  ) {}

  async read(id: string): Promise<NoticeWebhook> {
    const webhook = await this.get(id);
    const { format = 'webhook', isGone, problem } = webhook;
    const pendingDeliveries = (await this.events.countPending([id])).get(id) ?? 0;
    return {
      url: shownAddress(webhook) ?? '',
      format,
      isGone,
      pendingDeliveries,
      deliveryProblem: problem ?? undefined,
    };
  }

  /** The operator's, or the caller's own. One that exists keeps its secret and its pending notices. */
  async set(caller: Caller, id: string, order: AddressOrder): Promise<NoticeWebhook> {
    const before = await this.findIfReadable(id);
    const address = parseAddress(order, 'url', before);
    const isOperators = id === OPERATOR_WEBHOOK;
    if (isOperators) this.receivers.demandPossible(address);
    else await this.receivers.admit(caller, address, 'url');
    const secret = await this.webhooks.add({ id, userId: isOperators ? null : id }, address);
    if (!secret) await this.webhooks.setAddress(id, address);
    const after = { receiver: originOf(address.url) };
    const change = difference({ receiver: originOf(before?.url) }, after);
    await this.audit.record(caller, 'webhook.set', { ...after, ...change, ...(!isOperators && { user: id }) });
    return { ...(await this.read(id)), secret };
  }

  async remove(caller: Caller, id: string): Promise<void> {
    const before = await this.findIfReadable(id);
    await this.webhooks.remove(id);
    const change = difference({ receiver: originOf(before?.url) }, { receiver: null });
    await this.audit.record(caller, 'webhook.removed', { ...change, ...(before && subjectOf(before)) });
  }

  async rotateSecret(
    caller: Caller,
    id: string,
    overlapSeconds: number,
  ): Promise<{ secret: string; previousUntil?: string }> {
    const target = await this.webhooks.changeTarget(id, (old) => withNewSecret(old, overlapSeconds * 1000));
    if (!target) throw noWebhook();
    await this.audit.record(caller, 'webhook.secret_rotated', subjectOf(await this.get(id)));
    return { secret: target.secret, previousUntil: target.retired[0]?.until };
  }

  /** One attempt, ahead of the queue and without consequences for it. */
  async test(id: string): Promise<Delivery> {
    const webhook = await this.withAddress(id);
    const event = { id: randomUUID(), type: 'webhook.test' as const, timestamp: new Date(), data: subjectOf(webhook) };
    const { attempt } = await this.messenger.send(webhook, event);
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
    const { isGone, watchId } = await this.withAddress(id);
    if (isGone) {
      const remedy = watchId ? 'Resume the watch or give it another address' : 'Set the address again';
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
  private findIfReadable(id: string): Promise<Webhook | undefined> {
    return this.webhooks.find(id).catch(() => undefined);
  }

  private async get(id: string): Promise<Webhook> {
    const webhook = await this.webhooks.find(id);
    if (!webhook) throw noWebhook();
    return webhook;
  }

  private async withAddress(id: string): Promise<Webhook & Address> {
    const webhook = await this.get(id);
    if (!hasAddress(webhook)) throw new ServiceError('conflict', 'The watch has no webhook to deliver to.');
    return webhook;
  }

  private async findDelivery(id: string, deliveryId: string): Promise<Delivery> {
    const delivery = await this.events.find(id, deliveryId);
    if (!delivery) throw new ServiceError('not_found', `There is no delivery with the id "${deliveryId}".`);
    return delivery;
  }
}

function subjectOf({ watchId, userId }: Webhook): JsonObject {
  return { ...(watchId && { watch: watchId }), ...(userId && { user: userId }) };
}

function noWebhook(): ServiceError {
  return new ServiceError('not_found', 'No webhook is set.', { remedy: { action: 'set_webhook' } });
}

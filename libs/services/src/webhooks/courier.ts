import { Injectable } from '@nestjs/common';
import { type Address, type Attempt, type Delivery, hasAddress, type Webhook } from '../domain/webhook.js';
import { ServiceError } from '../errors.js';
import { log } from '../logging/log.js';
import { Messenger } from './messenger.js';
import { metrics } from '../metrics/metrics.js';
import { nextAttemptTime } from './back-off.js';
import { Recipients } from './recipients.js';
import { EventRepository } from '../events/event.repository.js';
import type { Posted } from '../messages/post.js';
import { WebhookRepository } from '../events/webhook.repository.js';

const GONE = 410;

/** Works off a webhook's queue, in order. All that it knows is in Postgres, so a step may be repeated at any point. */
@Injectable()
export class Courier {
  constructor(
    private readonly webhooks: WebhookRepository,
    private readonly events: EventRepository,
    private readonly messenger: Messenger,
    private readonly recipients: Recipients,
  ) {}

  /** Makes one attempt, if one is due. Gives the milliseconds until the next, or null when nothing waits. */
  async deliverNext(webhookId: string): Promise<number | null> {
    // The event is read first: a new address moves its `queuedAt`, which voids a failure at the old one.
    let next = await this.events.firstPending(webhookId);
    const webhook = next && (await this.webhooks.find(webhookId));
    if (!next || !hasAddress(webhook) || webhook.isGone) return null;
    if (waitBefore(next) === 0) {
      await this.attempt(webhook, next);
      next = await this.events.firstPending(webhookId);
    }
    return next ? waitBefore(next) : null;
  }

  private async attempt(webhook: Webhook & Address, delivery: Delivery): Promise<void> {
    const { id, type, timestamp, queuedAt, attempts } = delivery;
    const data = await this.events.dataOf(id);
    if (!data) return;
    const { attempt, retryAfter } =
      (await this.refusalFor(webhook, delivery)) ?? (await this.messenger.send(webhook, { id, type, timestamp, data }));
    observe(delivery, attempt);
    if (attempt.status === GONE) {
      await this.webhooks.markGone(webhook);
      return this.events.recordAttempt(webhook.id, delivery, attempt, new Date());
    }
    const failures = attempts.filter(({ at }) => new Date(at) >= queuedAt).length + 1;
    await this.events.recordAttempt(webhook.id, delivery, attempt, nextAttemptTime({ queuedAt, failures, retryAfter }));
  }

  /** Nothing reaches an app that is shut out. That counts as a failed attempt, so the event is tried again later. */
  private async refusalFor(webhook: Webhook, { type }: Delivery): Promise<Posted | undefined> {
    try {
      await this.recipients.demandMayReceive(webhook, type);
      return undefined;
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      return { attempt: { at: new Date().toISOString(), durationMs: 0, error: `Not sent. ${error.message}` } };
    }
  }
}

/** Without the attempt's error, which can quote the receiver's address. */
function observe({ id, type }: Delivery, { error, status, durationMs }: Attempt): void {
  const outcome = error ? 'failed' : 'delivered';
  metrics.deliveries.inc({ outcome });
  log[error ? 'warn' : 'debug']({ event: id, type, outcome, status, durationMs }, 'Delivery attempted');
}

function waitBefore({ nextAttemptAt }: Delivery): number {
  return Math.max(0, (nextAttemptAt?.getTime() ?? 0) - Date.now());
}

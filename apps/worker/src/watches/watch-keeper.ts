import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { messageOf } from '#recipes';
import { ChangeFeed } from '#services/database/change-feed';
import { Installation } from '#services/temporal/installation';
import { Temporal } from '#services/temporal/temporal';
import { Schedules } from '#services/watches/schedules';
import { DELIVERY_WORKFLOW, WAKE_SIGNAL } from '#services/temporal/watch-contract';
import { EventRepository } from '#services/events/event.repository';
import { SharedQueues } from '../shared-queues.js';

const SWEEP_EVERY_MS = 5000;
const RECONCILE_EVERY_MS = 60_000;
const RETRY_CHORE_AFTER_MS = 5000;

/** Holds Temporal to what Postgres says: a schedule for each watch, and a workflow for each queue of events. */
@Injectable()
export class WatchKeeper {
  private readonly logger = new Logger(WatchKeeper.name);
  private isKeeping = false;

  constructor(
    feed: ChangeFeed,
    private readonly temporal: Temporal,
    private readonly installation: Installation,
    private readonly schedules: Schedules,
    private readonly events: EventRepository,
    private readonly sharedQueues: SharedQueues,
  ) {
    // Whatever is missed here, the sweep finds.
    feed.subscribe('deliveries', (webhookId) => {
      if (webhookId && this.isKeeping) this.wake(webhookId).catch(() => undefined);
    });
  }

  /** Each chore is done at once, and then again and again. Several workers may do them at the same time. */
  async keepUntil(stopping: AbortSignal): Promise<void> {
    this.isKeeping = true;
    await Promise.all([
      this.repeat(SWEEP_EVERY_MS, stopping, () => this.wakeOverdue(stopping)),
      this.repeat(RECONCILE_EVERY_MS, stopping, async () => {
        await this.schedules.reconcile(stopping);
        // Only now, when no schedule starts a run on those queues any more.
        await this.sharedQueues.leave();
      }),
    ]);
  }

  /** Finds the queues whose workflow was never started, or is gone. */
  private async wakeOverdue(stopping: AbortSignal): Promise<void> {
    for (const webhookId of await this.events.webhooksDueBefore(new Date(Date.now() - SWEEP_EVERY_MS))) {
      if (!stopping.aborted) await this.wake(webhookId);
    }
  }

  private async wake(webhookId: string): Promise<void> {
    await this.temporal.client.workflow.signalWithStart(DELIVERY_WORKFLOW, {
      workflowId: this.installation.own(`${DELIVERY_WORKFLOW}/${webhookId}`),
      taskQueue: this.installation.watchQueue,
      args: [webhookId],
      signal: WAKE_SIGNAL,
      signalArgs: [],
    });
  }

  private async repeat(everyMs: number, stopping: AbortSignal, chore: () => Promise<void>): Promise<void> {
    while (!stopping.aborted) {
      const pauseMs = await chore().then(
        () => everyMs,
        (error: unknown) => {
          this.logger.debug(messageOf(error));
          return RETRY_CHORE_AFTER_MS;
        },
      );
      await sleep(pauseMs, undefined, { signal: stopping }).catch(() => undefined);
    }
  }
}

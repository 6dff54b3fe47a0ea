import { setMaxListeners } from 'node:events';
import { Logger } from '@nestjs/common';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { untilAborted } from '#engine/net/cancellation';
import { failureOf, traceOf } from '#services/errors';
import type { WatchRunner } from '#services/watches/watch-runner';
import type { Courier } from '#services/webhooks/courier';

/** A delivery that is cut short may have arrived, and its receiver would get it twice. */
const DELIVERY_GRACE_MS = 3000;

export interface WatchActivities {
  runWatch: (watchId: string) => Promise<void>;
  /** The milliseconds until the next attempt, or null when nothing waits. */
  deliverNext: (webhookId: string) => Promise<number | null>;
}

/** Each takes an id, and gives Temporal's history no more than a number or an error's code. */
export function watchActivities(runner: WatchRunner, courier: Courier, stopping: AbortSignal): WatchActivities {
  const logger = new Logger('Watches');
  setMaxListeners(0, stopping);

  /** A worker that stops waits for its local activities, so they end after `graceMs`, and the next worker repeats them. */
  async function perform<T>(id: string, graceMs: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const ending = new AbortController();
    const end = (): void => void setTimeout(() => ending.abort(), graceMs);
    for (const cause of [stopping, Context.current().cancellationSignal]) {
      if (cause.aborted) ending.abort();
      cause.addEventListener('abort', end);
    }
    try {
      ending.signal.throwIfAborted();
      return await untilAborted(ending.signal, work(ending.signal));
    } catch (error) {
      const code = ending.signal.aborted ? 'cancelled' : failureOf(error).code;
      if (code === 'internal_error') logger.error(`${Context.current().info.activityType} ${id}: ${traceOf(error)}`);
      throw ApplicationFailure.create({ message: code, type: code });
    } finally {
      stopping.removeEventListener('abort', end);
    }
  }

  return {
    runWatch: (watchId) => perform(watchId, 0, (signal) => runner.run(watchId, signal)),
    deliverNext: (webhookId) => perform(webhookId, DELIVERY_GRACE_MS, () => courier.deliverNext(webhookId)),
  };
}

import { condition, continueAsNew, defineSignal, proxyLocalActivities, setHandler } from '@temporalio/workflow';
import { WAKE_SIGNAL } from '#services/temporal/watch-contract';
import type { WatchActivities } from '../watches/watch.activities.js';

const STEPS_PER_HISTORY = 200;

// A local activity takes no tasks of its own, so a whole run is one workflow task. When its worker dies, that task
// times out within seconds and another worker repeats it. Retries wait on a timer, which outlasts a worker's shutdown.
const retries = {
  localRetryThreshold: '1 second',
  retry: { initialInterval: '2 seconds', maximumInterval: '30 seconds' },
} as const;

const { runWatch } = proxyLocalActivities<WatchActivities>({
  ...retries,
  // Two readings, each of which may wait for a heal.
  startToCloseTimeout: '15 minutes',
  retry: { ...retries.retry, maximumAttempts: 20 },
});

const { deliverNext } = proxyLocalActivities<WatchActivities>({ ...retries, startToCloseTimeout: '1 minute' });

/** One run. It has no time limit: one that waits for a worker is the one run after the downtime. */
export async function watch(watchId: string): Promise<void> {
  await runWatch(watchId);
}

/** One for each webhook, while it has pending events. That keeps them in order, and receivers out of each other's way. */
export async function deliver(webhookId: string): Promise<void> {
  let isWoken = false;
  setHandler(defineSignal(WAKE_SIGNAL), () => void (isWoken = true));
  for (let step = 0; step < STEPS_PER_HISTORY; step++) {
    isWoken = false;
    const waitMs = await deliverNext(webhookId);
    if (waitMs === null && !isWoken) return;
    if (waitMs) await condition(() => isWoken, waitMs);
  }
  await continueAsNew<typeof deliver>(webhookId);
}

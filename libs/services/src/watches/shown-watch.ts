import type { Watch } from '../domain/watch.js';
import { type DeliveryProblem, type Format, hasAddress, type Webhook } from '../domain/webhook.js';
import { type Failure, withoutQuotes } from '../errors.js';
import { originOf, shownAddress } from '../webhooks/address.js';

export interface ShownWatch extends Watch {
  webhook?: string;
  format?: Format;
  deliveryProblem?: DeliveryProblem;
  /** Only when it is new. */
  feedUrl?: string;
  pendingDeliveries: number;
  nextRunAt?: Date;
  /** Why its next run is sure to fail. */
  obstacle?: Failure;
}

/** An attempt's error can name the receiver's host. */
export function receiverOf(
  webhook: Webhook | undefined,
  isSeen: boolean,
): Pick<ShownWatch, 'webhook' | 'format' | 'deliveryProblem'> {
  if (!hasAddress(webhook)) return {};
  const { format, problem } = webhook;
  if (isSeen) return { webhook: shownAddress(webhook), format, deliveryProblem: problem ?? undefined };
  return { deliveryProblem: problem ? { ...problem, error: 'only its owner can read why' } : undefined };
}

/** Without what comes of its owner's account. */
export function outlineOf({ settings, lastRun, ...watch }: Watch): Watch {
  const error = lastRun?.error && withoutQuotes(lastRun.error);
  return {
    ...watch,
    settings: { ...settings, input: {}, where: [] },
    lastRun: lastRun && { ...lastRun, warnings: undefined, error },
  };
}

/** An input and a condition can be private, and a webhook's path can be a secret. */
export function auditedOf({
  name,
  timing,
  webhook,
  format,
  feedHash,
  settings: { login, limit, only, crossing, failAfter },
}: ShownWatch): object {
  const schedule = 'every' in timing ? `every ${timing.every}` : `${timing.cron} (${timing.timeZone})`;
  return {
    name,
    schedule,
    receiver: originOf(webhook),
    format,
    hasFeed: feedHash !== null,
    login,
    limit,
    only,
    crossing,
    failAfter,
  };
}

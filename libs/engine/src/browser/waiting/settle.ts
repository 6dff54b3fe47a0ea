import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { type Clock, throwIfAborted } from '../../net/cancellation.js';
import type { Frames } from '../document/frames.js';
import { outwaitWork, readActivity } from '../document/page-scripts.js';
import { isInert } from './inert.js';
import type { Traffic } from './traffic.js';

export const QUIET_MS = 100;
/** Longer than the debounce of a type-ahead. */
export const QUIET_AFTER_TYPING_MS = 600;
export const NAVIGATION_TIMEOUT_MS = 45_000;
/** How long a page that is never idle holds up its reading. */
export const DRAWING_LIMIT_MS = 5000;
/** How long a changing DOM or a slow image holds up a page whose requests have ended. */
const RESTLESS_DOM_MS = 1500;
/** How long a page that keeps making requests is waited for. */
const RESTLESS_NETWORK_MS = 8000;
const POLL_MS = 15;

/** A frame that its parent writes is drawn when that is, or is an advertisement. */
async function areFramesAtRest(frames: Frames, quietMs: number): Promise<boolean> {
  const loaded = frames.all().filter((frame) => frame !== frames.main && frame.url() !== 'about:blank');
  const activities = await Promise.all(loaded.map((frame) => frame.evaluate(readActivity).catch(() => undefined)));
  return activities.every((activity) => activity?.readyState === 'complete' && activity.quietMs >= quietMs);
}

/**
 * Whether more waiting could show nothing new: the page has no scripts, or they have been quiet for the usual time and
 * have nothing due within `quietMs`.
 */
async function hasNothingToCome({ page }: Frames, traffic: Traffic, quietMs: number): Promise<boolean> {
  const { document, lastActivityAt } = traffic;
  if (!document || page.frames().length > 1 || traffic.mayHearMore) return false;
  const hasScripts = !isInert(document.exchange);
  // Both fail while one document replaces another.
  if (hasScripts && (await page.evaluate(outwaitWork, quietMs).catch(() => true))) return false;
  const activity = await page.evaluate(readActivity).catch(() => undefined);
  if (activity?.readyState !== 'complete' || activity.dueInMs <= quietMs) return false;
  const isUndisturbed = traffic.document === document && traffic.lastActivityAt === lastActivityAt;
  return isUndisturbed && (hasScripts ? activity.quietMs : activity.untouchedMs) >= QUIET_MS;
}

/**
 * Waits until the document and its own frames have loaded, and their requests and DOM have been quiet for `quietMs`.
 * Unless the wait `isFull`, it ends sooner on a page that has nothing to come.
 */
export async function settle(
  frames: Frames,
  traffic: Traffic,
  quietMs: number,
  signal: AbortSignal,
  clock: Clock,
  { isFull = false } = {},
): Promise<void> {
  const { page } = frames;
  const endsAt = clock() + NAVIGATION_TIMEOUT_MS;
  const startedAt = Date.now();
  let loadedAt = startedAt;
  let askedAt = 0;
  for (;;) {
    throwIfAborted(signal);
    const isOverdue = Date.now() - Math.max(loadedAt, traffic.heldUpAt) > RESTLESS_NETWORK_MS;
    const idleMs = (): number => (traffic.isLoading ? 0 : Date.now() - Math.max(startedAt, traffic.lastActivityAt));
    const hasNoScripts = traffic.document !== undefined && isInert(traffic.document.exchange);
    const mayBeDone = (): boolean =>
      quietMs > QUIET_MS && Date.now() - Math.max(askedAt, traffic.lastActivityAt) >= QUIET_MS;

    if (traffic.isNavigating || traffic.isWaitingForSlowData) loadedAt = Date.now();
    else if (isOverdue || idleMs() >= quietMs) {
      // It fails while one document replaces another.
      const activity = await page.evaluate(readActivity).catch(() => undefined);
      if (activity && activity.readyState !== 'loading' && !traffic.isNavigating) {
        const isStill = activity.readyState === 'complete' && activity.quietMs >= quietMs;
        const isAtRest = isStill && (await areFramesAtRest(frames, quietMs)) && idleMs() >= quietMs;
        if (isAtRest || isOverdue || idleMs() >= quietMs + RESTLESS_DOM_MS) return traffic.complete();
      }
    } else if (!isFull && (hasNoScripts || mayBeDone())) {
      askedAt = Date.now();
      if (await hasNothingToCome(frames, traffic, quietMs)) return traffic.complete();
    }
    if (clock() > endsAt) {
      throw new ToolError('timeout', `${shownAddress(page.url())} did not finish loading`);
    }
    const restMs = quietMs - idleMs();
    await sleep(restMs > 0 ? Math.min(restMs, POLL_MS) : POLL_MS);
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { type Clock, throwIfAborted } from '../../net/cancellation.js';
import type { Frames } from '../document/frames.js';
import { type PageActivity, readActivity } from '../document/page-scripts.js';
import { outwaitFrame } from './due-work.js';
import { isInert } from './inert.js';
import type { Traffic } from './traffic.js';

export const NAVIGATION_TIMEOUT_MS = 45_000;
/** How long a frame may take to draw. */
const FRAME_LIMIT_MS = 100;
/** A navigation begins within this time of the click or the form that leads to it. */
const LEAVING_MS = 100;
/** How long a changing DOM or a slow image holds up a page whose requests have ended. */
const RESTLESS_DOM_MS = 1500;
/** How long a page that keeps making requests is waited for. */
const RESTLESS_NETWORK_MS = 8000;
/** The waits of one visit add up, so a timer that is beyond one of them may fire in the next. */
const HORIZON_MS = 3000;
const POLL_MS = 15;
/** While looking costs no round trip. */
const SHORT_POLL_MS = 4;

/**
 * When a wait may end before its time: once the page has `responded` to what was done, or once it is `idle`, if the
 * caller looks for the effect itself. In both cases nothing known may be due.
 */
export type EarlyEnd = 'never' | 'responded' | 'idle';

/** A frame that its parent writes is drawn when that is, or is an advertisement. */
async function areFramesAtRest(frames: Frames, quietMs: number): Promise<boolean> {
  const loaded = frames.all().filter((frame) => frame !== frames.main && frame.url() !== 'about:blank');
  const activities = await Promise.all(loaded.map((frame) => frame.evaluate(readActivity).catch(() => undefined)));
  return activities.every((activity) => activity?.readyState === 'complete' && activity.quietMs >= quietMs);
}

/** Runs in the page, as one round trip. */
const WATCH_A_FRAME = `(${String(outwaitFrame)})(${FRAME_LIMIT_MS}).then((watchedMs) => ({ watchedMs, ...(${String(readActivity)})() }))`;

/**
 * Whether a wait may end early. No request is open, and the page either has no scripts, or goes through
 * a frame without a change and has nothing due soon.
 */
async function hasNothingToCome({ page }: Frames, traffic: Traffic, earlyEnd: EarlyEnd): Promise<boolean> {
  const { document, lastActivityAt } = traffic;
  const hasScripts = !isInert(document!.exchange);
  const reading = page.evaluate<PageActivity & { watchedMs: number }>(
    hasScripts ? WATCH_A_FRAME : `(${String(readActivity)})()`,
  );
  // It fails while one document replaces another.
  const activity = await reading.catch(() => undefined);
  if (activity?.readyState !== 'complete' || activity.dueInMs <= HORIZON_MS) return false;
  if (traffic.document !== document || traffic.lastActivityAt !== lastActivityAt) return false;
  if (traffic.mayHearMore || page.frames().length > 1) return false;
  if (!hasScripts) return activity.untouchedMs >= LEAVING_MS;
  return activity.quietMs >= activity.watchedMs && (activity.hasResponded || earlyEnd === 'idle');
}

/** Waits until the document and its own frames have loaded, and their requests and DOM have been quiet for `quietMs`. */
export async function settle(
  frames: Frames,
  traffic: Traffic,
  quietMs: number,
  signal: AbortSignal,
  clock: Clock,
  earlyEnd: EarlyEnd,
): Promise<void> {
  const { page } = frames;
  const endsAt = clock() + NAVIGATION_TIMEOUT_MS;
  const startedAt = Date.now();
  let loadedAt = startedAt;
  let askAt = 0;
  for (;;) {
    throwIfAborted(signal);
    const isOverdue = Date.now() - Math.max(loadedAt, traffic.heldUpAt) > RESTLESS_NETWORK_MS;
    const idleMs = (): number => (traffic.isLoading ? 0 : Date.now() - Math.max(startedAt, traffic.lastActivityAt));
    const mayBeDone = earlyEnd !== 'never' && traffic.document && !traffic.mayHearMore && page.frames().length === 1;

    if (traffic.isNavigating || traffic.isWaitingForSlowData) loadedAt = Date.now();
    else if (isOverdue || idleMs() >= quietMs) {
      // It fails while one document replaces another.
      const activity = await page.evaluate(readActivity).catch(() => undefined);
      if (activity && activity.readyState !== 'loading' && !traffic.isNavigating) {
        const isStill = activity.readyState === 'complete' && activity.quietMs >= quietMs;
        const isAtRest = isStill && (await areFramesAtRest(frames, quietMs)) && idleMs() >= quietMs;
        if (isAtRest || isOverdue || idleMs() >= quietMs + RESTLESS_DOM_MS) return traffic.complete();
      }
    } else if (mayBeDone && Date.now() >= askAt) {
      if (await hasNothingToCome(frames, traffic, earlyEnd)) return traffic.complete();
      // A page that is never done is asked less and less often.
      askAt = Date.now() + (Date.now() - Math.max(startedAt, traffic.lastActivityAt)) / 2;
    }
    if (clock() > endsAt) {
      throw new ToolError('timeout', `${shownAddress(page.url())} did not finish loading`);
    }
    const restMs = quietMs - idleMs();
    await sleep(restMs > 0 ? Math.min(restMs, SHORT_POLL_MS) : POLL_MS);
  }
}

import type { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import type { Browser } from 'playwright-core';

/** The memory watch asks even an idle browser once a second, which switches the tracking on again. */
const LOOK_EVERY_MS = 100;

interface Bundle {
  utils: { emptyZone: { _asyncLocalStorage: AsyncLocalStorage<unknown> } };
}

/** For each browser of this process, whether it is in use. */
const uses = new Set<() => boolean>();

/** By this Playwright knows which of its methods an error belongs to. It has no public way to it. */
export function callTracking(): AsyncLocalStorage<unknown> {
  return (createRequire(import.meta.url)('playwright-core/lib/coreBundle') as Bundle).utils.emptyZone
    ._asyncLocalStorage;
}

/**
 * Before Node 24, an AsyncLocalStorage slows every promise of the process, so one visit would make all later calls
 * dearer by half. Playwright's is switched off while no browser is in use, and its next method switches it on.
 */
export function pauseTrackingWhileIdle(browser: Browser, isInUse: () => boolean): void {
  const tracking = callTracking();
  uses.add(isInUse);
  const timer = setInterval(() => {
    if (isInUse()) return;
    if (![...uses].some((isAnyInUse) => isAnyInUse())) tracking.disable();
    if (browser.isConnected()) return;
    uses.delete(isInUse);
    clearInterval(timer);
  }, LOOK_EVERY_MS).unref();
}

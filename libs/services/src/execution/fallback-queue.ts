import { type CallerId, FairLine } from '#engine/net/pacing/fair-line';

const TABS_AT_ONCE = 2;
/** A browser that answered so lately fails on an odd input, not on the site. */
const TRUSTED_FOR_MS = 60_000;

/**
 * Shares the browser among the callers of one broken version. They take turns, so that they leave tabs to other
 * tools, and none has to repeat a failure that the caller before it has just seen.
 */
export class FallbackQueue {
  private readonly waiting = new FairLine<(hasTurn: boolean) => void>();
  private running = 0;
  private answeredAt = -Infinity;
  private failedAt = -Infinity;

  lengthOf(caller: CallerId): number {
    return this.waiting.sizeOf(caller);
  }

  /** Whether the browser is lost on the site as well. */
  get isFailing(): boolean {
    return this.failedAt - this.answeredAt > TRUSTED_FOR_MS;
  }

  /** True with a turn, which must be given back. False if the browser failed another caller, or `giveUp` resolved. */
  take(giveUp: () => Promise<unknown>, caller?: CallerId): Promise<boolean> {
    if (this.running < TABS_AT_ONCE) {
      this.running++;
      return Promise.resolve(true);
    }
    return new Promise((resolve) => {
      const leave = (hasTurn: boolean): void => {
        this.waiting.delete(caller, leave);
        resolve(hasTurn);
      };
      this.waiting.add(caller, leave);
      void giveUp().then(() => leave(false));
    });
  }

  giveBack(outcome?: 'answered' | 'failed'): void {
    if (outcome === 'answered') this.answeredAt = performance.now();
    if (outcome === 'failed') {
      this.failedAt = performance.now();
      if (this.isFailing) for (const leave of this.waiting) leave(false);
    }
    const next = this.waiting.next();
    if (next) next(true);
    else this.running--;
  }
}

import { ToolError } from '#recipes';
import { shownAddress } from '../addresses.js';
import { LONGEST_NOTICE_PAGE, showsNotice, wordingOf } from '../wording.js';

const GAP_MS = { least: 10, first: 150, most: 2000 };
const WIDENING = 1.5;
const NARROWING = 0.98;
const FORGOTTEN_AFTER_MS = 60_000;

/** A site that has been seen to turn away requests for coming too quickly, and the gap that it needs between two. */
export class Throttle {
  /** The pages with status 200 by which it says so. */
  readonly notices = new Set<string>();
  private gapMs = 0;
  private widenedAt = -Infinity;
  private leftAt = -Infinity;

  isSlowed(now = performance.now()): boolean {
    return this.gapMs >= GAP_MS.least && now - this.leftAt < FORGOTTEN_AFTER_MS;
  }

  isNotice(text: string): boolean {
    if (this.notices.size === 0 || text.length > LONGEST_NOTICE_PAGE) return false;
    const wording = wordingOf(text);
    return [...this.notices].some((notice) => showsNotice(wording, notice));
  }

  /** Requests that were turned away together count once. */
  slowDown(sentAt: number, now = performance.now()): void {
    if (sentAt < this.widenedAt) return;
    const widened = this.isSlowed(now) ? this.gapMs * WIDENING : 0;
    this.gapMs = Math.min(GAP_MS.most, Math.max(GAP_MS.first, widened));
    this.widenedAt = this.leftAt = now;
  }

  /** 0, or how long it is until a request may leave. */
  waitMs(now = performance.now()): number {
    return this.isSlowed(now) ? Math.max(0, Math.ceil(this.leftAt + this.gapMs - now)) : 0;
  }

  noteDeparture(now = performance.now()): void {
    this.gapMs = this.isSlowed(now) ? this.gapMs * NARROWING : 0;
    this.leftAt = now;
  }
}

export function stillTooQuick(url: string | URL): ToolError {
  const detail = `${shownAddress(url)} keeps answering with its page for requests that come too quickly`;
  return new ToolError('site_unavailable', detail);
}

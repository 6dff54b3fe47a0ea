import type { Clock } from '../../net/cancellation.js';
import type { Entry } from '../document/controls.js';
import type { Frames } from '../document/frames.js';
import { outwaitWork } from '../document/page-scripts.js';
import { isInert } from './inert.js';
import { type EarlyEnd, settle } from './settle.js';
import type { Traffic } from './traffic.js';

const QUIET_MS = 100;
/** Longer than the debounce of a type-ahead. */
const QUIET_AFTER_TYPING_MS = 600;
/** How long a page that is never idle holds up its reading. */
const DRAWING_LIMIT_MS = 5000;

export interface WaitingTab {
  clock: Clock;
  failures: { signal: AbortSignal; guarded<T>(work: () => Promise<T>): Promise<T> };
  /** Takes in what has happened meanwhile, and throws if that was a failure. */
  afterRest(): Promise<void>;
}

/** Decides how long a tab waits on each occasion. The methods named `rest` are parts of other work, which guards them. */
export class Waits {
  /** An entry in a field seldom changes the page, so the wait for its effect is put off until the page is read. */
  private owedMs = 0;

  constructor(
    private readonly frames: Frames,
    private readonly traffic: Traffic,
    private readonly tab: WaitingTab,
  ) {}

  /** Whether the document that is shown can change by itself. */
  get hasScripts(): boolean {
    return this.traffic.document !== undefined && !isInert(this.traffic.document.exchange);
  }

  settle({ afterTyping = false } = {}): Promise<void> {
    if (afterTyping) this.owedMs = 0;
    return this.guardedRest(afterTyping ? QUIET_AFTER_TYPING_MS : QUIET_MS);
  }

  /** The wait that the last entry in a field has put off, such as for a type-ahead. */
  async forEntry(earlyEnd?: EarlyEnd): Promise<void> {
    const { owedMs } = this;
    this.owedMs = 0;
    if (owedMs > 0) await this.guardedRest(owedMs, earlyEnd);
  }

  /** For a caller who has not seen the effect that it expects. Only a page without scripts ends this wait early. */
  forLateEffect(): Promise<void> {
    this.owedMs = 0;
    return this.guardedRest(QUIET_AFTER_TYPING_MS, this.hasScripts ? 'never' : 'idle');
  }

  /** A framework may draw in slices for long after its data has come, without a request or a change to the DOM. */
  forDrawing(): Promise<void> {
    return this.tab.failures.guarded(async () => {
      // It fails while one document replaces another.
      const drawing = this.frames.all().map((frame) => frame.evaluate(outwaitWork, DRAWING_LIMIT_MS).catch(() => true));
      if ((await Promise.all(drawing)).includes(true)) await this.rest();
    });
  }

  /** Waits for the first answer from such a path, also where its request was taken for a long poll. */
  async forAnswer(isPath: (path: string) => boolean): Promise<void> {
    await this.forEntry();
    if (this.traffic.wanted.insistOn(isPath)) await this.settle();
  }

  beginAction(): void {
    this.owedMs = 0;
  }

  restAfterAction(entry: Entry | void): Promise<void> {
    if (!entry) return this.rest();
    this.owedMs = entry === 'typed' ? QUIET_AFTER_TYPING_MS : QUIET_MS;
    return this.rest(QUIET_MS, 'idle');
  }

  /** Playwright tells of a request late while it routes them. */
  restWhileRouted(): Promise<void> {
    return this.rest(QUIET_MS, 'never');
  }

  /** For a step that waits, and does not say for what. */
  restLong(): Promise<void> {
    return this.rest(QUIET_AFTER_TYPING_MS, 'never');
  }

  async rest(quietMs = QUIET_MS, earlyEnd: EarlyEnd = 'responded'): Promise<void> {
    await settle(this.frames, this.traffic, quietMs, this.tab.failures.signal, this.tab.clock, earlyEnd);
    await this.tab.afterRest();
  }

  private guardedRest(quietMs: number, earlyEnd?: EarlyEnd): Promise<void> {
    return this.tab.failures.guarded(() => this.rest(quietMs, earlyEnd));
  }
}

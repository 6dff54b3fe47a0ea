/** About what a browser sends at once, so any site is made for it. */
const AT_FIRST = 8;
/** Slowness alone never makes it fewer. */
const WHEN_SLOW = 2;
/** A site that was left alone for so long is approached anew. */
const FORGOTTEN_AFTER_MS = 60_000;
/** Each try of one more costs a refusal at a site that is at its limit, so tries grow rarer: once in so many rounds. */
const ROUNDS_AFTER_REFUSAL = { least: 16, most: 256 };
const MAX_ENDPOINTS = 200;

/** An answer has waited at the site if it took so much longer than that endpoint's quickest. */
const isLate = (ms: number, quickest: number): boolean => ms > 2 * quickest + 1000;
const isPrompt = (ms: number, quickest: number): boolean => ms <= 1.5 * quickest + 250;

/** A request as it left. */
export interface Departure {
  path: string;
  at: number;
  /** The requests that were then under way, with it. */
  load: number;
}

/** `refused`: a 5xx, a 429 or a failed connection. `abandoned`: nobody waited for the answer any longer. */
export type Ending = 'answered' | 'refused' | 'abandoned';

/**
 * How many requests at once a site bears, by its answers. Like TCP, it doubles them while answers are prompt, takes
 * some back when answers are late or refused, and then adds one at a time.
 */
export class Bearing {
  private window: number;
  /** How many rounds of prompt answers earn one more request; 0 while each answer does. */
  private rounds = 0;
  private cutAt = -Infinity;
  private heardAt = Infinity;
  /** The late answer that caused the last cut. */
  private suspect?: { endpoint: string; ms: number; load: number };
  private readonly quickest = new Map<string, number>();

  constructor(private readonly atFirst = AT_FIRST) {
    this.window = atFirst;
  }

  get allowed(): number {
    return Math.floor(this.window);
  }

  /** To be called when a request comes to a site that has no other. */
  resume(now = performance.now()): void {
    if (now - this.heardAt < FORGOTTEN_AFTER_MS) return;
    this.window = this.atFirst;
    this.rounds = 0;
    this.suspect = undefined;
    this.quickest.clear();
  }

  /** `isWanted`: more requests are waiting, or all that were allowed are under way. */
  note(departure: Departure, ending: Ending, isWanted: boolean, now = performance.now()): void {
    this.heardAt = now;
    if (ending === 'refused') return this.noteRefusal(departure);
    const endpoint = departure.path.replace(/\d+/g, '');
    const ms = now - departure.at;
    const quickest = this.quickest.get(endpoint) ?? Infinity;
    if (ending === 'answered' && ms < quickest) {
      if (this.quickest.size >= MAX_ENDPOINTS) this.quickest.clear();
      this.quickest.set(endpoint, ms);
    }
    if (isLate(ms, quickest)) return this.noteLateness(departure, endpoint, ms, now);
    if (ending === 'answered' && isWanted && isPrompt(ms, quickest))
      this.window += 1 / Math.max(1, this.rounds * this.window);
  }

  private noteRefusal({ load }: Departure): void {
    // A site that fails a lone request is not failing for the load, and may take as much as ever once it is back.
    if (load === 1) this.rounds = 0;
    if (load === 1 || load > this.window) return;
    const { least, most } = ROUNDS_AFTER_REFUSAL;
    this.rounds = Math.min(most, Math.max(least, this.rounds * 2));
    this.window = load - 1;
  }

  private noteLateness({ at, load }: Departure, endpoint: string, ms: number, now: number): void {
    if (at < this.cutAt) return;
    const { suspect } = this;
    const isNoBetter = suspect?.endpoint === endpoint && load <= suspect.load / 2 && ms > suspect.ms * 0.8;
    if (isNoBetter || load <= WHEN_SLOW) {
      // Fewer requests have not made it quicker, so this is the site's own time.
      this.quickest.set(endpoint, ms);
      this.window = Math.max(this.window, isNoBetter ? suspect.load : 0);
      this.rounds = 0;
      this.suspect = undefined;
      return;
    }
    this.window = Math.min(this.window, Math.max(WHEN_SLOW, load / 2));
    this.rounds = Math.max(1, this.rounds);
    this.cutAt = now;
    this.suspect = { endpoint, ms, load };
  }
}

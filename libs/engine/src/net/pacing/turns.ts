import { ToolError } from '#recipes';
import type { Bearing, Departure, Ending } from './bearing.js';
import { abortError } from '../cancellation.js';
import { type CallerId, FairLine } from './fair-line.js';
import type { Limits } from '../limits.js';
import type { Throttle } from './throttle.js';
import { TokenBucket } from './token-bucket.js';
import type { Precedence } from '../types.js';

/** A longer silence is not waited for by a call. */
export const MAX_QUIET_WAIT_MS = 15_000;
/** While more of a caller's runs wait to go on, no new one of theirs begins: otherwise all would run out of time half done. */
const MAX_BACKLOG = 24;

export interface Pace {
  concurrency: number;
  /** Null for no limit. */
  requestsPerSecond: number | null;
}

export interface Claim {
  signal: AbortSignal;
  precedence?: Precedence;
  caller?: string;
  /** Its run has had a turn before, so a full queue does not refuse it. */
  isUnderWay?: boolean;
}

interface Waiter {
  since: number;
  isPatient: boolean;
  /** Without a refusal, it has its turn. */
  leave(refusal?: ToolError): void;
}

export function isPatient({ precedence }: Pick<Claim, 'precedence'>): boolean {
  return precedence?.waitUntil === Infinity;
}

/** Turns at something scarce, a site or the browser, with a queue that is bounded in length and in time. */
export class Turns {
  running = 0;
  throttle?: Throttle;
  private readonly first = new FairLine<Waiter>();
  private readonly underWay = new FairLine<Waiter>();
  private readonly newcomers = new FairLine<Waiter>();
  private wasNewcomerLast = false;
  private most = 1;
  private bucket?: TokenBucket;
  /** 0 unless the site has asked for a pause. */
  private quietUntil = 0;
  /** The latest long pause that jobs wait out, and how long those before it were. */
  private silence = { from: 0, until: 0, earlierMs: 0 };
  private timer?: NodeJS.Timeout;

  /** `name` is the subject of a refusal. With `bearing`, the pace's concurrency is only the most. */
  constructor(
    private readonly name: string,
    pace: Pace,
    private readonly limits: Pick<Limits, 'queueLength' | 'queueMs'>,
    private bearing?: Bearing,
  ) {
    this.setPace(pace);
  }

  get waiting(): number {
    return this.first.size + this.underWay.size + this.newcomers.size;
  }

  get hasRate(): boolean {
    return this.bucket !== undefined || this.throttle !== undefined;
  }

  get isIdle(): boolean {
    return this.running === 0 && this.waiting === 0 && this.quietMs() === 0;
  }

  /** How long jobs have had to wait out long pauses so far. */
  get silentMs(): number {
    const { from, until, earlierMs } = this.silence;
    return earlierMs + Math.min(performance.now(), until) - from;
  }

  private get concurrency(): number {
    return Math.min(this.most, this.bearing?.allowed ?? Infinity);
  }

  setPace({ concurrency, requestsPerSecond: rate }: Pace, bearing = this.bearing): void {
    if (concurrency !== this.most) this.bearing = bearing;
    this.most = concurrency;
    if (rate === null) this.bucket = undefined;
    else if (rate !== this.bucket?.perSecond) this.bucket = new TokenBucket(Math.max(1, rate), rate);
    this.serve();
  }

  /** The usual case, without a promise or a timer. A turn must be given back. */
  tryTake(): boolean {
    if (this.running === 0) this.bearing?.resume();
    if (this.waiting > 0 || this.running >= this.concurrency || this.takeToken() > 0) return false;
    this.running++;
    return true;
  }

  /** Fails with `overloaded`, or with `site_unavailable` while the site asks for a long pause. */
  take({ signal, precedence, caller, isUnderWay }: Claim): Promise<void> {
    if (signal.aborted) return Promise.reject(abortError(signal));
    if (this.tryTake()) return Promise.resolve();
    if (this.isTooQuietFor(isPatient({ precedence }))) return Promise.reject(this.silenced());
    const lane = precedence ? this.first : isUnderWay ? this.underWay : this.newcomers;
    if (lane === this.newcomers && this.isFull()) {
      const [refusal, surplus] = [this.busy(`${this.waiting} others are waiting`), lane.surplusOver(caller)];
      // Runs under way keep their places, but they do not shut out a caller who has none.
      const hasNone = lane.sizeOf(caller) + this.underWay.sizeOf(caller) === 0;
      if (!surplus && !(hasNone && this.underWay.surplusOver(caller))) return Promise.reject(refusal);
      surplus?.leave(refusal);
    }

    return new Promise((resolve, reject) => {
      const since = performance.now();
      const patienceMs = precedence ? Math.max(0, precedence.waitUntil - since) : this.limits.queueMs;
      const leave = (refusal?: ToolError): void => {
        lane.delete(caller, waiter);
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        if (this.waiting === 0) clearTimeout(this.timer);
        if (refusal) reject(refusal);
        else resolve();
      };
      const waiter = { since, leave, isPatient: isPatient({ precedence }) };
      const cancel = (): void => leave(abortError(signal));
      const giveUp = (): void => leave(this.busy(`no turn came within ${Math.round(patienceMs / 1000)} s`));
      const timer = patienceMs === Infinity ? undefined : setTimeout(giveUp, patienceMs);
      signal.addEventListener('abort', cancel);
      lane.add(caller, waiter);
      this.serve();
    });
  }

  giveBack(): void {
    this.running--;
    if (this.waiting > 0) this.serve();
  }

  /** Learns from a request, before its turn is given back. */
  note(departure: Departure, ending: Ending): void {
    const { concurrency } = this;
    const isWanted = concurrency < this.most && (this.waiting > 0 || this.running >= concurrency);
    this.bearing?.note(departure, ending, isWanted);
  }

  /** Gives no turn for so long. */
  keepQuiet(ms: number, isWorthWaiting = true): void {
    const now = performance.now();
    this.quietUntil = Math.max(this.quietUntil, now + ms);
    if (ms <= MAX_QUIET_WAIT_MS) return;
    this.silence = { from: now, until: isWorthWaiting ? this.quietUntil : now, earlierMs: this.silentMs };
    for (const waiter of [...this.first, ...this.underWay, ...this.newcomers])
      if (this.isTooQuietFor(waiter.isPatient)) waiter.leave(this.silenced());
  }

  private isTooQuietFor(waitsLong: boolean): boolean {
    return this.quietMs() > MAX_QUIET_WAIT_MS && !(waitsLong && this.silence.until > performance.now());
  }

  private serve(): void {
    clearTimeout(this.timer);
    while (this.waiting > 0 && this.running < this.concurrency) {
      const delayMs = this.takeToken();
      if (delayMs > 0) return void (this.timer = setTimeout(() => this.serve(), delayMs));
      const next = this.nextWaiter();
      this.running++;
      next!.leave();
    }
  }

  /** Runs that are under way and new ones alternate, so that a long list does not shut short calls out. */
  private nextWaiter(): Waiter | undefined {
    if (this.first.size > 0) return this.first.next();
    const isDue = this.underWay.size === 0 || !this.wasNewcomerLast;
    const mayBegin = (caller: CallerId): boolean => this.underWay.sizeOf(caller) <= MAX_BACKLOG;
    const newcomer = isDue ? this.newcomers.next(mayBegin) : undefined;
    this.wasNewcomerLast = newcomer !== undefined;
    return newcomer ?? this.underWay.next();
  }

  /** 0, or how long it is until a request may leave. */
  private takeToken(): number {
    const waitMs = this.quietMs() || this.throttle?.waitMs() || (this.bucket?.take() ?? 0);
    if (waitMs === 0) this.throttle?.noteDeparture();
    return waitMs;
  }

  private quietMs(): number {
    if (this.quietUntil === 0) return 0;
    const left = Math.ceil(this.quietUntil - performance.now());
    if (left <= 0) this.quietUntil = 0;
    return Math.max(0, left);
  }

  /** Also when the rate shows that a newcomer would wait in vain. */
  private isFull(): boolean {
    return this.waiting >= this.limits.queueLength || this.drainMs() > this.limits.queueMs;
  }

  private drainMs(): number {
    return this.bucket ? (this.waiting * 1000) / this.bucket.perSecond : 0;
  }

  private busy(reason: string): ToolError {
    const [oldest] = this.newcomers;
    const waitMs = Math.max(this.drainMs(), this.quietMs(), oldest ? performance.now() - oldest.since : 0);
    const retryAfter = Math.max(1, Math.ceil(waitMs / 1000));
    return new ToolError('overloaded', `toolDrop's queue for ${this.name} is too long: ${reason}`, { retryAfter });
  }

  private silenced(): ToolError {
    const retryAfter = Math.ceil(this.quietMs() / 1000);
    const detail = `${this.name} has answered 429, and asks to be left alone for another ${retryAfter} s`;
    return new ToolError('site_unavailable', detail, { retryAfter });
  }
}

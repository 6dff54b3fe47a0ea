import { isLoopbackHost } from '../connecting/address-guard.js';
import { Bearing } from './bearing.js';
import type { Clock } from '../cancellation.js';
import type { Limits } from '../limits.js';
import { askedPause } from './retry.js';
import { Throttle } from './throttle.js';
import { isPatient, MAX_QUIET_WAIT_MS, type Pace, Turns } from './turns.js';
import type { Access } from '../types.js';

const POLITE: Pace = { concurrency: 6, requestsPerSecond: 10 };
const ON_LOOPBACK: Pace = { concurrency: 256, requestsPerSecond: null };
/** However long a site asks for, it is tried again after this. */
const MAX_QUIET_MS = 5 * 60_000;
/** What a job waits out for one request. */
const LONG_PAUSES = { mostMs: 120_000, count: 2 };
const MAX_IDLE_SITES = 1000;
/** Before each further try of a request that came too quickly, unless the site asks for more. */
const HASTE_PAUSES_MS = [1000, 1000, 2000, 4000, 8000];

/** What the operator has set for a site. What is left out has its default. */
export type SiteLimits = Partial<Pace> & {
  /** Its `robots.txt` does not apply. By default that holds for sites on a private network. */
  isOwn?: boolean;
};

export interface Heard {
  status: number;
  retryAfter?: string;
  text?: string;
  /** How often the request has been sent before. */
  tries: number;
  /** By `performance.now()`. */
  sentAt: number;
}

/** A request came too quickly for a site that is known to mind. */
export interface Haste {
  /** Before it is sent again. Undefined when it has been tried enough. */
  pauseMs?: number;
}

export function paceOf(origin: string, own: SiteLimits = {}): Pace {
  const usual = isLoopbackHost(new URL(origin).hostname) ? ON_LOOPBACK : POLITE;
  const { concurrency = usual.concurrency, requestsPerSecond = usual.requestsPerSecond } = own;
  return { concurrency, requestsPerSecond };
}

/** Holds all of one process's requests to an origin to that origin's limits, and to what it is seen to bear. */
export class SiteQueues {
  private readonly sites = new Map<string, Turns>();
  private readonly throttles = new Map<string, Throttle>();
  private own: ReadonlyMap<string, SiteLimits> = new Map();

  constructor(private readonly limits: Pick<Limits, 'queueLength' | 'queueMs'>) {}

  /** Requests to all sites. */
  get load(): { running: number; waiting: number } {
    const load = { running: 0, waiting: 0 };
    for (const { running, waiting } of this.sites.values()) {
      load.running += running;
      load.waiting += waiting;
    }
    return load;
  }

  /** Not to be kept beyond a turn: an idle site may be forgotten. */
  of(origin: string): Turns {
    return this.sites.get(origin) ?? this.add(origin);
  }

  /** By origin. It holds at once, also for requests that are waiting. */
  setLimits(own: ReadonlyMap<string, SiteLimits>): void {
    this.own = own;
    for (const [origin, turns] of this.sites) {
      turns.setPace(paceOf(origin, own.get(origin)), new Bearing(own.get(origin)?.concurrency));
    }
  }

  /** What a run's time limits go by. For a job, it stands still during a long pause that a site has asked for. */
  clockFor({ origins, network }: Pick<Access, 'origins' | 'network'>): Clock {
    const watched = isPatient(network) ? origins : [];
    return () => watched.reduce((time, origin) => time - (this.sites.get(origin)?.silentMs ?? 0), performance.now());
  }

  isOwn(origin: string): boolean | undefined {
    return this.own.get(origin)?.isOwn;
  }

  /** Undefined unless a build or a heal has found that the site minds haste. */
  throttleOf(origin: string): Throttle | undefined {
    return this.throttles.get(origin);
  }

  /** Notes that the site minds haste. */
  throttle(origin: string): Throttle {
    if (!this.throttles.has(origin)) this.throttles.set(origin, new Throttle());
    return (this.of(origin).throttle = this.throttles.get(origin)!);
  }

  /** Quiets and slows a site that says "too quickly". With `isStudied`, a 429 shows that it minds haste. */
  noteAnswer(
    origin: string,
    { status, retryAfter, text = '', tries, sentAt }: Heard,
    isStudied: boolean,
  ): Haste | undefined {
    const isRefusal = status === 429;
    const askedMs = isRefusal ? (askedPause(retryAfter) ?? 0) : 0;
    const isWorthWaiting = askedMs <= LONG_PAUSES.mostMs && tries < LONG_PAUSES.count;
    if (askedMs > 0) this.of(origin).keepQuiet(Math.min(askedMs, MAX_QUIET_MS), isWorthWaiting);
    const throttle = isRefusal && isStudied ? this.throttle(origin) : this.throttles.get(origin);
    if (!throttle || !(isRefusal || (status === 200 && throttle.isNotice(text)))) return undefined;
    throttle.slowDown(sentAt);
    const pauseMs = HASTE_PAUSES_MS[tries];
    if (pauseMs === undefined || (askedMs > MAX_QUIET_WAIT_MS && !(isStudied && isWorthWaiting))) return {};
    this.of(origin).keepQuiet(pauseMs);
    return { pauseMs: Math.max(pauseMs, askedMs) };
  }

  private add(origin: string): Turns {
    if (this.sites.size >= MAX_IDLE_SITES) {
      for (const [other, { isIdle }] of this.sites) if (isIdle) this.sites.delete(other);
    }
    const own = this.own.get(origin);
    const turns = new Turns(origin, paceOf(origin, own), this.limits, new Bearing(own?.concurrency));
    turns.throttle = this.throttles.get(origin);
    this.sites.set(origin, turns);
    return turns;
  }
}

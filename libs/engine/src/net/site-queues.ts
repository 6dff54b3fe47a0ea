import { isLoopbackHost } from './address-guard.js';
import { Bearing } from './bearing.js';
import type { Limits } from './limits.js';
import { askedPause } from './retry.js';
import { type Pace, Turns } from './turns.js';

const POLITE: Pace = { concurrency: 6, requestsPerSecond: 10 };
const ON_LOOPBACK: Pace = { concurrency: 256, requestsPerSecond: null };
/** However long a site asks for, it is tried again after this. */
const MAX_QUIET_MS = 5 * 60_000;
const MAX_IDLE_SITES = 1000;

/** What the operator has set for a site. What is left out has its default. */
export type SiteLimits = Partial<Pace>;

export function paceOf(origin: string, own: SiteLimits = {}): Pace {
  const usual = isLoopbackHost(new URL(origin).hostname) ? ON_LOOPBACK : POLITE;
  const { concurrency = usual.concurrency, requestsPerSecond = usual.requestsPerSecond } = own;
  return { concurrency, requestsPerSecond };
}

/** Holds all of one process's requests to an origin to that origin's limits, and to what it is seen to bear. */
export class SiteQueues {
  private readonly sites = new Map<string, Turns>();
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

  /** The site has answered 429. */
  noteRefusal(origin: string, retryAfter: string | undefined): void {
    const ms = askedPause(retryAfter) ?? 0;
    if (ms > 0) this.of(origin).keepQuiet(Math.min(ms, MAX_QUIET_MS));
  }

  private add(origin: string): Turns {
    if (this.sites.size >= MAX_IDLE_SITES) {
      for (const [other, { isIdle }] of this.sites) if (isIdle) this.sites.delete(other);
    }
    const own = this.own.get(origin);
    const turns = new Turns(origin, paceOf(origin, own), this.limits, new Bearing(own?.concurrency));
    this.sites.set(origin, turns);
    return turns;
  }
}

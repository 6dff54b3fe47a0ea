import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Session } from '#engine/net/types';
import { isObject, ToolError } from '#recipes';
import type { CallOptions, DropletTool } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { type Attempt, Attempts } from './attempts.js';
import { ToolStates } from '../heals/tool-states.js';
import { ReadCache, type Reading, secondHand } from './read-cache.js';
import { cancelled } from './time-limit.js';

/** A run is joined only within this share of its time, so that a late caller is not left with the last seconds. */
const JOINABLE_SHARE = 1 / 4;

interface Rider {
  signal: AbortSignal;
  hangUp: () => void;
  resolve: (attempt: Attempt) => void;
  reject: (error: unknown) => void;
  hasJoined: boolean;
}

/** One run, which lasts while any of its callers does. */
interface Flight extends Reading {
  key: string;
  riders: Rider[];
  stop: AbortController;
  /** The longest that any of them wants the answer cached. */
  lifetimeMs: number;
}

/** Answers a read from the cache, from the same read in flight, or by running it. Each caller waits for a heal alone. */
@Injectable()
export class SharedReads {
  /** A Map that is filled and emptied this fast keeps its old values until a full collection, so each slot is cleared. */
  private readonly flights = new Map<string, { flight?: Flight }>();

  constructor(
    private readonly config: Config,
    private readonly attempts: Attempts,
    private readonly states: ToolStates,
    private readonly cache: ReadCache,
  ) {}

  run(tool: DropletTool, input: unknown, options: CallOptions): Promise<Attempt> {
    const { signal, maxAge, login = tool.login } = options;
    if (signal.aborted) return Promise.reject(cancelled());
    // A file belongs to one caller, who may delete it.
    const key = tool.movesFiles
      ? randomUUID()
      : JSON.stringify([tool.revision, login, options.limit, options.fields, inOrder(input)]);
    const maxAgeMs = tool.movesFiles ? 0 : (maxAge ?? this.states.find(tool.name)?.cacheSeconds ?? 0) * 1000;
    const answer = maxAgeMs > 0 && this.cache.find(key, maxAgeMs);
    if (answer) return Promise.resolve({ answer });

    const joined = this.joinable(key, maxAge);
    const flight = joined ?? this.start(key, tool, input, options);
    flight.lifetimeMs = Math.max(flight.lifetimeMs, maxAgeMs);
    return new Promise((resolve, reject) => {
      const hangUp = (): void => this.leave(flight, rider);
      const rider = { signal, hangUp, resolve, reject, hasJoined: joined !== undefined };
      flight.riders.push(rider);
      signal.addEventListener('abort', hangUp);
    });
  }

  private joinable(key: string, maxAge = Infinity): Flight | undefined {
    const flight = this.flights.get(key)?.flight;
    if (!flight) return undefined;
    const isRecent =
      performance.now() - flight.beganAt < Math.min(maxAge * 1000, this.config.callLimitMs * JOINABLE_SHARE);
    return isRecent && this.cache.isCurrent(flight) ? flight : undefined;
  }

  private start(key: string, tool: DropletTool, input: unknown, options: CallOptions): Flight {
    const { login = tool.login } = options;
    const [stop, beganAt] = [new AbortController(), performance.now()];
    const flight: Flight = { key, tool, login, session: undefined, beganAt, riders: [], stop, lifetimeMs: 0 };
    this.flights.set(key, { flight });
    const onSession = (session: Session): Session => (flight.session = session);
    this.attempts.run(tool, input, options, { stop, onSession }).then(
      (attempt) => this.deliver(flight, attempt),
      (error: unknown) => {
        if (error instanceof ToolError && error.code === 'not_found') this.cache.keep(key, flight, undefined, 0);
        for (const { reject } of this.end(flight)) reject(error);
      },
    );
    return flight;
  }

  private deliver(flight: Flight, attempt: Attempt): void {
    const answer = 'answer' in attempt ? attempt.answer : undefined;
    for (const { resolve, hasJoined } of this.end(flight)) {
      const meta = answer && hasJoined && { ...answer.meta, shared: true, ...secondHand(flight) };
      resolve(meta ? { answer: { result: answer.result, meta } } : attempt);
    }
    // What the browser answered is not kept: the next call must see whether the recipe works again.
    const kept = answer?.meta.fallbackReason === undefined ? answer : undefined;
    this.cache.keep(flight.key, flight, kept, flight.lifetimeMs);
  }

  private leave(flight: Flight, rider: Rider): void {
    flight.riders = flight.riders.filter((each) => each !== rider);
    rider.reject(cancelled());
    if (flight.riders.length > 0) return;
    this.end(flight);
    flight.stop.abort(cancelled());
  }

  private end(flight: Flight): Rider[] {
    const slot = this.flights.get(flight.key);
    if (slot?.flight === flight) {
      slot.flight = undefined;
      this.flights.delete(flight.key);
    }
    for (const { signal, hangUp } of flight.riders) signal.removeEventListener('abort', hangUp);
    return flight.riders;
  }
}

/** The order of its keys makes no other input. */
function inOrder(input: unknown): unknown {
  return isObject(input) ? { entries: Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1)) } : input;
}

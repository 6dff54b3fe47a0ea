import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { auditTime, merge, Subject } from 'rxjs';
import type { Session } from '#engine/net/types';
import { Catalog } from '../catalog/catalog.js';
import type { DropletTool, ToolAnswer } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { gauge, metrics } from '../metrics/metrics.js';
import { Sessions } from '../logins/sessions.js';
import { SiteChanges } from './site-changes.js';

export const MAX_CACHE_SECONDS = 24 * 3600;
/** An entry's objects and timer. */
const ENTRY_BYTES = 1000;
/** One answer may take this share of the cache. */
const LARGEST_SHARE = 1 / 4;
const SWEEP_AFTER_MS = 1000;

/** Where an answer comes from. */
export interface Reading {
  tool: DropletTool;
  login?: string;
  /** Once the run has the login's session. */
  session?: Session;
  /** By `performance.now()`. */
  beganAt: number;
}

interface Entry extends Reading {
  /** As text, so that its size is known and no caller can change it. */
  json: string;
}

/** Answers that somebody wanted kept, in this process's memory alone. */
@Injectable()
export class ReadCache {
  private readonly entries: LRUCache<string, Entry>;

  constructor(
    config: Config,
    feed: ChangeFeed,
    private readonly catalog: Catalog,
    private readonly sessions: Sessions,
    private readonly sites: SiteChanges,
  ) {
    const maxSize = Math.max(1, config.limits.cacheBytes);
    this.entries = new LRUCache({ maxSize, maxEntrySize: Math.ceil(maxSize * LARGEST_SHARE), ttlAutopurge: true });
    gauge('cache_bytes', () => this.entries.calculatedSize);
    const logins = new Subject<void>();
    feed.subscribe('logins', () => logins.next());
    // A lookup checks for itself. This only frees the memory.
    merge(catalog.changes, sites.changes, logins)
      .pipe(auditTime(SWEEP_AFTER_MS))
      .subscribe(() => this.sweep());
  }

  /** Whether the site has not been written to since, and the login's session is still the same. */
  isCurrent({ tool, login, session, beganAt }: Reading): boolean {
    if (login !== undefined && session && session !== this.sessions.current(login)) return false;
    return this.sites.isUnchangedSince(beganAt, tool.definition!.origins);
  }

  find(key: string, maxAgeMs: number): ToolAnswer | undefined {
    const entry = this.entries.get(key);
    if (!entry || performance.now() - entry.beganAt > maxAgeMs || !this.isCurrent(entry)) return undefined;
    metrics.cacheHits.inc();
    const { result, meta } = JSON.parse(entry.json) as ToolAnswer;
    return { result, meta: { ...meta, cached: true, ...secondHand(entry) } };
  }

  /** An answer that nobody wants kept still ends an older one, so that no caller goes back in time. */
  keep(key: string, reading: Reading, answer: ToolAnswer | undefined, lifetimeMs: number): void {
    if (lifetimeMs === 0 && this.entries.size === 0) return;
    const { tool, login, session, beganAt } = reading;
    if ((this.entries.peek(key)?.beganAt ?? 0) > beganAt) return;
    const ttl = Math.floor(Math.max(beganAt + lifetimeMs - performance.now(), this.entries.getRemainingTTL(key)));
    this.entries.delete(key);
    if (!answer || ttl <= 0 || !this.isCurrent(reading)) return;
    const json = JSON.stringify(answer);
    const size = ENTRY_BYTES + 2 * (key.length + json.length);
    this.entries.set(key, { tool, login, session, beganAt, json }, { size, ttl });
  }

  private sweep(): void {
    for (const [key, entry] of [...this.entries]) {
      if (this.catalog.findTool(entry.tool.name) !== entry.tool || !this.isCurrent(entry)) this.entries.delete(key);
    }
  }
}

/** The `meta` of an answer that another call fetched. Its age counts from the start of that call. */
export function secondHand({ beganAt }: Reading): ToolAnswer['meta'] {
  const ageMs = Math.ceil(performance.now() - beganAt);
  return { requests: 0, fetchedAt: new Date(Date.now() - ageMs).toISOString(), ageMs };
}

import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { DataSource } from 'typeorm';
import { DEFAULT_LIMITS } from '#engine/net/limits';
import { ChangeFeed } from '../database/change-feed.js';

/** A write whose end is never announced has lost its process, and is over by then. */
const LONGEST_WRITE_MS = DEFAULT_LIMITS.callMs + 10_000;

type Phase = 'begins' | 'ended';

/**
 * Knows when any process last wrote to a site. A write is announced before it leaves, so the others have heard of it
 * by the time that its caller has an answer. Times are by `performance.now()`.
 */
@Injectable()
export class SiteChanges {
  /** Emits when something that was read may have gone stale. */
  readonly changes = new Subject<void>();

  private readonly changedAt = new Map<string, number>();
  /** By the write's id and the origin. */
  private readonly underWay = new Map<string, { origin: string; until: number }>();
  private listeningSince = 0;

  constructor(
    private readonly feed: ChangeFeed,
    private readonly database: DataSource,
  ) {
    feed.subscribe('writes', (subject) => this.hear(subject));
  }

  /** False while a write is under way, and while this process would not hear of one. */
  isUnchangedSince(time: number, origins: readonly string[]): boolean {
    if (!this.feed.isConnected || time <= this.listeningSince) return false;
    for (const { origin, until } of this.underWay.values()) if (time <= until && origins.includes(origin)) return false;
    return origins.every((origin) => time > (this.changedAt.get(origin) ?? 0));
  }

  /** Whatever its outcome, the write counts as a change. If it cannot be announced, it does not run. */
  async during<T>(origins: readonly string[], write: () => Promise<T>): Promise<T> {
    const id = randomUUID();
    try {
      await this.announce('begins', id, origins);
      return await write();
    } finally {
      this.announce('ended', id, origins).catch(() => undefined);
    }
  }

  /** In this process alone. */
  noteChange(origin: string): void {
    this.changedAt.set(origin, performance.now());
    this.changes.next();
  }

  private async announce(phase: Phase, id: string, origins: readonly string[]): Promise<void> {
    for (const origin of origins) this.note(phase, id, origin);
    const subjects = origins.map((origin) => `${phase} ${id} ${origin}`);
    await this.database.query(`SELECT pg_notify('writes', subject) FROM unnest($1::text[]) subject`, [subjects]);
  }

  private hear(subject?: string): void {
    const [phase, id, origin] = subject?.split(' ') ?? [];
    if (id && origin) return this.note(phase as Phase, id, origin);
    this.listeningSince = performance.now();
    this.changes.next();
  }

  private note(phase: Phase, id: string, origin: string): void {
    const now = performance.now();
    for (const [key, write] of this.underWay) {
      if (write.until > now) break;
      this.underWay.delete(key);
      this.changedAt.set(write.origin, now);
    }
    if (phase === 'begins') this.underWay.set(`${id} ${origin}`, { origin, until: now + LONGEST_WRITE_MS });
    else this.underWay.delete(`${id} ${origin}`);
    this.noteChange(origin);
  }
}

import { TokenBucket } from '#engine/net/pacing/token-bucket';
import { ServiceError } from '../errors.js';
import type { Client } from './client.repository.js';

/** Counts the requests of the apps that have a limit, in this process. A minute's worth may come at once. */
export class AppRates {
  private buckets = new Map<string, TokenBucket>();

  /** An app whose limit is the same keeps its count. */
  update(clients: readonly Pick<Client, 'id' | 'requestsPerMinute'>[]): void {
    const before = this.buckets;
    this.buckets = new Map();
    for (const { id, requestsPerMinute: limit } of clients) {
      const kept = before.get(id);
      if (limit !== null) this.buckets.set(id, kept?.size === limit ? kept : new TokenBucket(limit, limit / 60));
    }
  }

  count(appId: string): void {
    const bucket = this.buckets.get(appId);
    const waitMs = bucket?.take();
    if (!bucket || !waitMs) return;
    const retryAfter = Math.ceil(waitMs / 1000);
    throw new ServiceError('rate_limited', `This app may make ${bucket.size} requests a minute.`, { retryAfter });
  }
}

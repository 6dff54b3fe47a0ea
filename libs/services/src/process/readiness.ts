import { Injectable } from '@nestjs/common';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError } from '../errors.js';
import { BuildQueue } from '../temporal/build-queue.js';
import { gauge } from '../metrics/metrics.js';

@Injectable()
export class Readiness {
  private isWithdrawn = false;

  constructor(
    private readonly feed: ChangeFeed,
    private readonly queue: BuildQueue,
  ) {
    gauge('postgres_up', () => Number(feed.isConnected));
  }

  /** For good: the process is about to stop. */
  withdraw(): void {
    this.isWithdrawn = true;
  }

  /** Names the missing part, unless both calls and builds can be served. */
  async assertReady(): Promise<void> {
    if (this.isWithdrawn) throw new ServiceError('service_unavailable', 'This process is stopping.');
    if (!this.feed.isConnected) throw new ServiceError('service_unavailable', 'Postgres cannot be reached.');
    await this.queue.assertServed();
  }
}

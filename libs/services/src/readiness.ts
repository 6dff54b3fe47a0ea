import { Injectable } from '@nestjs/common';
import { ChangeFeed } from './database/change-feed.js';
import { ServiceError } from './errors.js';
import { BuildQueue } from './jobs/build-queue.js';

@Injectable()
export class Readiness {
  constructor(
    private readonly feed: ChangeFeed,
    private readonly queue: BuildQueue,
  ) {}

  /** Names the missing part, unless both calls and builds can be served. */
  async assertReady(): Promise<void> {
    if (!this.feed.isConnected) throw new ServiceError('service_unavailable', 'Postgres cannot be reached.');
    await this.queue.assertServed();
  }
}

import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { coalesce } from '../database/coalesce.js';
import { Config } from '../config/config.js';
import { AdvisoryLock } from '../database/advisory-lock.js';
import { ServiceError } from '../errors.js';

/** Shows other processes that this one is alive, by a lock that Postgres frees when it dies. */
@Injectable()
export class Presence implements OnApplicationShutdown {
  readonly id = randomUUID();
  /** Call it before each claim: the lock is lost with its connection. */
  readonly show = coalesce(() => this.takeLock());

  private lock?: AdvisoryLock;

  constructor(private readonly config: Config) {}

  async onApplicationShutdown(): Promise<void> {
    await this.lock?.close();
  }

  private async takeLock(): Promise<void> {
    if (await this.lock?.tryToTake().catch(() => false)) return;
    await this.lock?.close();
    this.lock = await AdvisoryLock.open(this.config.databaseUrl, this.id);
    if (!(await this.lock.tryToTake())) {
      throw new ServiceError(
        'service_unavailable',
        'toolDrop is reconnecting to Postgres, and sent nothing. Try again.',
      );
    }
  }
}

import { Injectable } from '@nestjs/common';
import { Config } from '../config.js';
import { ServiceError } from '../errors.js';
import { gauge } from '../metrics/metrics.js';

const RETRY_AFTER = { retryAfter: 1 };

/** Bounds the calls that this process has in progress, in all and for each module. */
@Injectable()
export class Admission {
  private inProgress = 0;
  private readonly ofModules = new Map<string, number>();

  constructor(private readonly config: Config) {
    gauge(
      'calls_in_progress',
      'Calls and actions that have been admitted and not yet answered.',
      () => this.inProgress,
    );
  }

  /** Refuses as `overloaded`. Whoever has entered must leave. */
  enter(module?: string): void {
    const { maxCalls, queueLength } = this.config.limits;
    if (this.inProgress >= maxCalls) {
      throw new ServiceError(
        'overloaded',
        `toolDrop has ${maxCalls} calls in progress, and takes no more.`,
        RETRY_AFTER,
      );
    }
    if (module !== undefined) {
      const count = this.ofModules.get(module) ?? 0;
      if (count >= queueLength) {
        throw new ServiceError('overloaded', `The droplet ${module} has ${count} calls in progress.`, RETRY_AFTER);
      }
      this.ofModules.set(module, count + 1);
    }
    this.inProgress++;
  }

  leave(module?: string): void {
    this.inProgress--;
    if (module === undefined) return;
    const count = this.ofModules.get(module)! - 1;
    if (count > 0) this.ofModules.set(module, count);
    else this.ofModules.delete(module);
  }
}

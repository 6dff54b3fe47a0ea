import { Injectable } from '@nestjs/common';
import type { CallerId } from '#engine/net/pacing/fair-line';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { gauge } from '../metrics/metrics.js';
import { Places } from '../execution/places.js';

const RETRY_AFTER = { retryAfter: 1 };

/** Bounds the calls that this process has in progress, in all and for each module. */
@Injectable()
export class Admission {
  private readonly all: Places;
  private readonly ofModules = new Map<string, Places>();

  constructor(private readonly config: Config) {
    this.all = new Places(config.limits.maxCalls);
    gauge('calls_in_progress', () => this.all.taken);
  }

  /** Refuses as `overloaded`. Whoever has entered must leave. */
  enter(app: CallerId, module?: string): void {
    if (!this.all.hasRoomFor(app)) {
      const detail = `toolDrop has ${this.all.taken} calls in progress, and takes no more of yours.`;
      throw new ServiceError('overloaded', detail, RETRY_AFTER);
    }
    if (module !== undefined) {
      const places = this.ofModules.get(module) ?? new Places(this.config.limits.queueLength);
      if (!places.hasRoomFor(app)) {
        throw new ServiceError(
          'overloaded',
          `The droplet ${module} has ${places.taken} calls in progress.`,
          RETRY_AFTER,
        );
      }
      places.take(app);
      this.ofModules.set(module, places);
    }
    this.all.take(app);
  }

  leave(app: CallerId, module?: string): void {
    this.all.giveBack(app);
    if (module === undefined) return;
    const places = this.ofModules.get(module)!;
    places.giveBack(app);
    if (places.taken === 0) this.ofModules.delete(module);
  }
}

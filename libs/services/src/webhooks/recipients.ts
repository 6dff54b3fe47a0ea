import { Injectable } from '@nestjs/common';
import { Gate } from '../access/gate.js';
import { CallsService } from '../calls/calls.service.js';
import { ChangeFeed } from '../database/change-feed.js';
import { callerIdOf, demand } from '../domain/policy.js';
import type { Delivery, Webhook } from '../domain/webhook.js';
import { ServiceError } from '../errors.js';
import { WatchRepository } from '../events/watch.repository.js';

/** An event may wait for a day, so its owner's rights count as they are when it leaves. */
@Injectable()
export class Recipients {
  constructor(
    private readonly feed: ChangeFeed,
    private readonly gate: Gate,
    private readonly calls: CallsService,
    private readonly watches: WatchRepository,
  ) {}

  async demandMayReceive({ watchId, userId }: Webhook, type: Delivery['type']): Promise<void> {
    const watch = watchId ? await this.watches.find(watchId) : undefined;
    const owner = watchId ? watch : userId && { userId, clientId: null };
    if (!owner || !callerIdOf(owner)) return;
    await this.feed.catchUpOnRights();
    const caller = this.gate.readmit(owner);
    demand(caller, 'watch');
    if (!watch || type !== 'watch.changed') return;
    try {
      this.calls.permit(caller, { tool: watch.tool, login: watch.settings.login });
    } catch (error) {
      // A tool that is switched off or deleted takes no right to the rows that it gave.
      if (!(error instanceof ServiceError) || error.code === 'forbidden') throw error;
    }
  }
}

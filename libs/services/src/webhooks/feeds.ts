import { Injectable } from '@nestjs/common';
import { Gate } from '../access/gate.js';
import { hashKey } from '../access/keys.js';
import { demand } from '../domain/policy.js';
import { ServiceError } from '../errors.js';
import { WatchRepository } from '../events/watch.repository.js';
import { WebhooksService } from './webhooks.service.js';
import { Messenger } from './messenger.js';

const ENTRIES = 50;

/** Watches' Atom feeds. A feed reader sends no key, so the token in the address stands for the watch's owner. */
@Injectable()
export class Feeds {
  constructor(
    private readonly gate: Gate,
    private readonly watches: WatchRepository,
    private readonly webhooks: WebhooksService,
    private readonly messenger: Messenger,
  ) {}

  async read(token: string): Promise<string> {
    const watch = await this.watches.findByFeed(hashKey(token));
    if (!watch) throw new ServiceError('not_found', 'There is no feed at this address. It may have been revoked.');
    demand(this.gate.readmit(watch), 'watch');
    const [{ items }, { atomOf }] = await Promise.all([
      this.webhooks.history(watch.id, { limit: ENTRIES }),
      import('../messages/atom.js'),
    ]);
    return atomOf(watch, this.messenger.settingOf(watch), items);
  }
}

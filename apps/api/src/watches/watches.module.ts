import { Module } from '@nestjs/common';
import { Feeds } from '#services/webhooks/feeds';
import { Messenger } from '#services/webhooks/messenger';
import { ServingModule } from '#services/serving.module';
import { Schedules } from '#services/watches/schedules';
import { WatchesService } from '#services/watches/watches.service';
import { WebhooksService } from '#services/webhooks/webhooks.service';
import { ReceiversController } from '../webhooks/receivers.controller.js';
import { OwnWebhookController, WebhookController } from '../webhooks/webhook.controller.js';
import { FeedsController } from './feeds.controller.js';
import { WatchDeliveriesController } from './watch-deliveries.controller.js';
import { WatchesController } from './watches.controller.js';

@Module({
  imports: [ServingModule],
  controllers: [
    WatchesController,
    WatchDeliveriesController,
    FeedsController,
    WebhookController,
    OwnWebhookController,
    ReceiversController,
  ],
  providers: [Feeds, Messenger, Schedules, WatchesService, WebhooksService],
  exports: [WatchesService, WebhooksService],
})
export class WatchesModule {}

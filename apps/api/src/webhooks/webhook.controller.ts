import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Query, type Type } from '@nestjs/common';
import { ApiAcceptedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller, Role } from '#services/domain/policy';
import type { Listing } from '#services/database/listing';
import { OPERATOR_WEBHOOK } from '#services/domain/webhook';
import { WebhooksService } from '#services/webhooks/webhooks.service';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import {
  DeliveriesQuery,
  DeliveryDetailDto,
  DeliveryDto,
  RotateSecretDto,
  SecretDto,
  SetWebhookDto,
  WebhookDto,
  webhookDto,
} from './webhooks.dto.js';

/** The operator's webhook and a person's own have the same routes. */
function noticeRoutes(which: string, needs: Role, idOf: (caller: Caller) => string): Type<object> {
  @Controller()
  class NoticeRoutes {
    constructor(private readonly webhooks: WebhooksService) {}

    @Put()
    @Route(`Set ${which}, which gets notices`, { needs })
    @ApiOkResponse({ type: WebhookDto })
    async set(@CurrentCaller() caller: Caller, @Body() order: SetWebhookDto): Promise<WebhookDto> {
      return webhookDto(await this.webhooks.set(caller, idOf(caller), order));
    }

    @Get()
    @Route(`Read ${which}`, { needs })
    @ApiOkResponse({ type: WebhookDto })
    async get(@CurrentCaller() caller: Caller): Promise<WebhookDto> {
      return webhookDto(await this.webhooks.read(idOf(caller)));
    }

    @Delete()
    @HttpCode(204)
    @Route(`Delete ${which} with its log`, { needs })
    @ApiNoContentResponse()
    remove(@CurrentCaller() caller: Caller): Promise<void> {
      return this.webhooks.remove(caller, idOf(caller));
    }

    @Post('test')
    @HttpCode(200)
    @Route(`Send a test to ${which}, and wait for its answer`, { needs })
    @ApiOkResponse({ type: DeliveryDto })
    test(@CurrentCaller() caller: Caller): Promise<DeliveryDto> {
      return this.webhooks.test(idOf(caller));
    }

    @Post('secret')
    @HttpCode(200)
    @Route(`Replace the secret of ${which}`, { needs })
    @ApiOkResponse({ type: SecretDto })
    rotateSecret(@CurrentCaller() caller: Caller, @Body() { overlapSeconds }: RotateSecretDto): Promise<SecretDto> {
      return this.webhooks.rotateSecret(caller, idOf(caller), overlapSeconds);
    }

    @Get('deliveries')
    @Route('List the deliveries of notices, newest first', { needs })
    @ApiListing(DeliveryDto)
    deliveries(@CurrentCaller() caller: Caller, @Query() query: DeliveriesQuery): Promise<Listing<DeliveryDto>> {
      return this.webhooks.listDeliveries(idOf(caller), query);
    }

    @Get('deliveries/:id')
    @Route('Read a notice with its attempts', { needs })
    @ApiOkResponse({ type: DeliveryDetailDto })
    delivery(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeliveryDetailDto> {
      return this.webhooks.getDelivery(idOf(caller), id);
    }

    @Post('deliveries/:id/redeliver')
    @HttpCode(202)
    @Route('Deliver a notice again, with the same id', { needs })
    @ApiAcceptedResponse({ type: DeliveryDto })
    redeliver(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeliveryDto> {
      return this.webhooks.redeliver(idOf(caller), id);
    }

    @Post('deliveries/:id/give-up')
    @HttpCode(200)
    @Route('Stop retrying a notice, so that later ones can follow', { needs })
    @ApiOkResponse({ type: DeliveryDto })
    giveUp(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeliveryDto> {
      return this.webhooks.giveUp(idOf(caller), id);
    }
  }
  return NoticeRoutes;
}

@Controller('v1/webhook')
export class WebhookController extends noticeRoutes("the operator's webhook", 'admin', () => OPERATOR_WEBHOOK) {}

@Controller('v1/me/webhook')
export class OwnWebhookController extends noticeRoutes('your own webhook', 'member', ({ id }) => id) {}

import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiAcceptedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import type { Listing } from '#services/database/listing';
import { WatchesService } from '#services/watches/watches.service';
import { WebhooksService } from '#services/webhooks/webhooks.service';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import {
  DeliveriesQuery,
  DeliveryDetailDto,
  DeliveryDto,
  RotateSecretDto,
  SecretDto,
} from '../webhooks/webhooks.dto.js';

@Controller('v1/watches/:id')
export class WatchDeliveriesController {
  constructor(
    private readonly watches: WatchesService,
    private readonly webhooks: WebhooksService,
  ) {}

  @Post('test')
  @HttpCode(200)
  @Route("Send a test to a watch's webhook, and wait for its answer", { needs: 'watch' })
  @ApiOkResponse({ type: DeliveryDto })
  async test(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DeliveryDto> {
    return this.webhooks.test(await this.watches.demandOwn(caller, id));
  }

  @Post('secret')
  @HttpCode(200)
  @Route("Replace a watch's secret", { needs: 'watch' })
  @ApiOkResponse({ type: SecretDto })
  async rotateSecret(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() { overlapSeconds }: RotateSecretDto,
  ): Promise<SecretDto> {
    return this.webhooks.rotateSecret(caller, await this.watches.demandOwn(caller, id), overlapSeconds);
  }

  @Get('deliveries')
  @Route("List a watch's deliveries, newest first", { needs: 'watch' })
  @ApiListing(DeliveryDto)
  async list(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: DeliveriesQuery,
  ): Promise<Listing<DeliveryDto>> {
    return this.webhooks.listDeliveries(await this.watches.demandOwn(caller, id), query);
  }

  @Get('deliveries/:delivery')
  @Route("Read a watch's event with its attempts", { needs: 'watch' })
  @ApiOkResponse({ type: DeliveryDetailDto })
  async get(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('delivery') delivery: string,
  ): Promise<DeliveryDetailDto> {
    return this.webhooks.getDelivery(await this.watches.demandOwn(caller, id), delivery);
  }

  @Post('deliveries/:delivery/redeliver')
  @HttpCode(202)
  @Route('Deliver an event again, with the same id', { needs: 'watch' })
  @ApiAcceptedResponse({ type: DeliveryDto })
  async redeliver(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('delivery') delivery: string,
  ): Promise<DeliveryDto> {
    return this.webhooks.redeliver(await this.watches.demandOwn(caller, id), delivery);
  }

  @Post('deliveries/:delivery/give-up')
  @HttpCode(200)
  @Route('Stop retrying an event, so that later ones can follow', { needs: 'watch' })
  @ApiOkResponse({ type: DeliveryDto })
  async giveUp(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Param('delivery') delivery: string,
  ): Promise<DeliveryDto> {
    return this.webhooks.giveUp(await this.watches.demandOwn(caller, id), delivery);
  }
}

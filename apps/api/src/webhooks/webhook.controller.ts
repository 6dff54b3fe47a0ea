import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { ApiAcceptedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/access/policy';
import type { Listing } from '#services/listing';
import { OPERATOR_WEBHOOK } from '#services/webhooks/webhook';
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
} from './webhooks.dto.js';

@Controller('v1/webhook')
export class WebhookController {
  constructor(private readonly webhooks: WebhooksService) {}

  @Put()
  @Route("Set the operator's webhook, which gets notices", { needs: 'admin' })
  @ApiOkResponse({ type: WebhookDto })
  set(@CurrentCaller() caller: Caller, @Body() { url }: SetWebhookDto): Promise<WebhookDto> {
    return this.webhooks.setOperators(caller, url);
  }

  @Get()
  @Route("Read the operator's webhook", { needs: 'admin' })
  @ApiOkResponse({ type: WebhookDto })
  get(): Promise<WebhookDto> {
    return this.webhooks.readOperators();
  }

  @Delete()
  @HttpCode(204)
  @Route("Delete the operator's webhook with its log", { needs: 'admin' })
  @ApiNoContentResponse()
  remove(@CurrentCaller() caller: Caller): Promise<void> {
    return this.webhooks.removeOperators(caller);
  }

  @Post('test')
  @HttpCode(200)
  @Route("Send a test to the operator's webhook, and wait for its answer", { needs: 'admin' })
  @ApiOkResponse({ type: DeliveryDto })
  test(): Promise<DeliveryDto> {
    return this.webhooks.test(OPERATOR_WEBHOOK);
  }

  @Post('secret')
  @HttpCode(200)
  @Route("Replace the secret of the operator's webhook", { needs: 'admin' })
  @ApiOkResponse({ type: SecretDto })
  rotateSecret(@CurrentCaller() caller: Caller, @Body() { overlapSeconds }: RotateSecretDto): Promise<SecretDto> {
    return this.webhooks.rotateSecret(caller, OPERATOR_WEBHOOK, overlapSeconds);
  }

  @Get('deliveries')
  @Route('List the deliveries of notices, newest first', { needs: 'admin' })
  @ApiListing(DeliveryDto)
  deliveries(@Query() query: DeliveriesQuery): Promise<Listing<DeliveryDto>> {
    return this.webhooks.listDeliveries(OPERATOR_WEBHOOK, query);
  }

  @Get('deliveries/:id')
  @Route('Read a notice with its attempts', { needs: 'admin' })
  @ApiOkResponse({ type: DeliveryDetailDto })
  delivery(@Param('id') id: string): Promise<DeliveryDetailDto> {
    return this.webhooks.getDelivery(OPERATOR_WEBHOOK, id);
  }

  @Post('deliveries/:id/redeliver')
  @HttpCode(202)
  @Route('Deliver a notice again, with the same id', { needs: 'admin' })
  @ApiAcceptedResponse({ type: DeliveryDto })
  redeliver(@Param('id') id: string): Promise<DeliveryDto> {
    return this.webhooks.redeliver(OPERATOR_WEBHOOK, id);
  }

  @Post('deliveries/:id/give-up')
  @HttpCode(200)
  @Route('Stop retrying a notice, so that later ones can follow', { needs: 'admin' })
  @ApiOkResponse({ type: DeliveryDto })
  giveUp(@Param('id') id: string): Promise<DeliveryDto> {
    return this.webhooks.giveUp(OPERATOR_WEBHOOK, id);
  }
}

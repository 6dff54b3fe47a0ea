import { Controller, Delete, Get, HttpCode, Param } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import type { Listing } from '#services/database/listing';
import { Receivers } from '#services/webhooks/receivers';
import { ApiListing } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';
import { ReceiverDto } from './webhooks.dto.js';

@Controller('v1/receivers')
export class ReceiversController {
  constructor(private readonly receivers: Receivers) {}

  @Get()
  @Route('List the origins and mail addresses that an admin has named as receivers', { needs: 'admin' })
  @ApiListing(ReceiverDto)
  async list(): Promise<Listing<ReceiverDto>> {
    return { items: await this.receivers.list() };
  }

  @Delete(':id')
  @HttpCode(204)
  @Route('Stop delivering to an origin, unless it is public', { needs: 'admin' })
  @ApiNoContentResponse()
  remove(@Param('id') id: string): Promise<void> {
    return this.receivers.remove(id);
  }
}

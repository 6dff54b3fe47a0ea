import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { AccessService } from '#services/access/access.service';
import type { Listing } from '#services/listing';
import { ApiListing } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';
import {
  ApprovedClientDto,
  approvedClientDto,
  ClientDto,
  clientDto,
  NewClientDto,
  RightsDto,
  rightsOf,
} from './access.dto.js';

@Controller('v1/clients')
export class ClientsController {
  constructor(private readonly access: AccessService) {}

  @Post()
  @Route('Approve an app and make its key', { needs: 'operator' })
  @ApiCreatedResponse({ type: ApprovedClientDto })
  async approve(@Body() body: NewClientDto): Promise<ApprovedClientDto> {
    return approvedClientDto(await this.access.approve(body.name, rightsOf(body)));
  }

  @Get()
  @Route('List approved apps', { needs: 'operator' })
  @ApiListing(ClientDto)
  async list(): Promise<Listing<ClientDto>> {
    return { items: (await this.access.listClients()).map(clientDto) };
  }

  @Get(':id')
  @Route('Read an app', { needs: 'operator' })
  @ApiOkResponse({ type: ClientDto })
  async get(@Param('id') id: string): Promise<ClientDto> {
    return clientDto(await this.access.getClient(id));
  }

  @Patch(':id')
  @Route("Replace an app's grants, logins or droplets", { needs: 'operator' })
  @ApiOkResponse({ type: ClientDto })
  async setRights(@Param('id') id: string, @Body() rights: RightsDto): Promise<ClientDto> {
    return clientDto(await this.access.setRights(id, rightsOf(rights)));
  }

  @Post(':id/key')
  @HttpCode(200)
  @Route("Replace an app's key", { needs: 'operator' })
  @ApiOkResponse({ type: ApprovedClientDto })
  async replaceKey(@Param('id') id: string): Promise<ApprovedClientDto> {
    return approvedClientDto(await this.access.replaceKey(id));
  }

  @Post(':id/confirm')
  @HttpCode(200)
  @Route('Confirm an app that a restore has paused', { needs: 'operator' })
  @ApiOkResponse({ type: ClientDto })
  async confirm(@Param('id') id: string): Promise<ClientDto> {
    return clientDto(await this.access.confirm(id));
  }

  @Delete(':id')
  @HttpCode(204)
  @Route("Revoke an app's key", { needs: 'operator' })
  @ApiNoContentResponse()
  revoke(@Param('id') id: string): Promise<void> {
    return this.access.revoke(id);
  }
}

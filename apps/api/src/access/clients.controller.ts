import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { AccessService } from '#services/access/access.service';
import type { Listing } from '#services/listing';
import { ApiListing } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';
import { ApprovedClientDto, ClientDto, clientDto, GrantsDto, NewClientDto } from './access.dto.js';

@Controller('v1/clients')
export class ClientsController {
  constructor(private readonly access: AccessService) {}

  @Post()
  @Route('Approve an app and make its key', { needs: 'operator' })
  @ApiCreatedResponse({ type: ApprovedClientDto })
  async approve(@Body() { name, grants }: NewClientDto): Promise<ApprovedClientDto> {
    const { client, key } = await this.access.approve(name, grants);
    return { ...clientDto(client), key };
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
  @Route("Replace an app's grants", { needs: 'operator' })
  @ApiOkResponse({ type: ClientDto })
  async setGrants(@Param('id') id: string, @Body() { grants }: GrantsDto): Promise<ClientDto> {
    return clientDto(await this.access.setGrants(id, grants));
  }

  @Delete(':id')
  @HttpCode(204)
  @Route("Revoke an app's key", { needs: 'operator' })
  @ApiNoContentResponse()
  revoke(@Param('id') id: string): Promise<void> {
    return this.access.revoke(id);
  }
}

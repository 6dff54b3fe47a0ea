import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { AccessService } from '#services/accounts/access.service';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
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
  @Route('Approve an app and make its key', { needs: 'member' })
  @ApiCreatedResponse({ type: ApprovedClientDto })
  async approve(@CurrentCaller() caller: Caller, @Body() body: NewClientDto): Promise<ApprovedClientDto> {
    return approvedClientDto(await this.access.approve(caller, body.name, rightsOf(body)));
  }

  @Get()
  @Route('List approved apps', { needs: 'member' })
  @ApiListing(ClientDto)
  async list(@CurrentCaller() caller: Caller): Promise<Listing<ClientDto>> {
    return { items: (await this.access.listClients(caller)).map(clientDto) };
  }

  @Get(':id')
  @Route('Read an app', { needs: 'member' })
  @ApiOkResponse({ type: ClientDto })
  async get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ClientDto> {
    return clientDto(await this.access.getClient(caller, id));
  }

  @Patch(':id')
  @Route("Replace an app's grants, logins or droplets", { needs: 'member' })
  @ApiOkResponse({ type: ClientDto })
  async setRights(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() rights: RightsDto,
  ): Promise<ClientDto> {
    return clientDto(await this.access.setRights(caller, id, rightsOf(rights)));
  }

  @Post(':id/key')
  @HttpCode(200)
  @Route("Replace an app's key", { needs: 'member' })
  @ApiOkResponse({ type: ApprovedClientDto })
  async replaceKey(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ApprovedClientDto> {
    return approvedClientDto(await this.access.replaceKey(caller, id));
  }

  @Post(':id/confirm')
  @HttpCode(200)
  @Route('Confirm an app that a restore has paused', { needs: 'admin' })
  @ApiOkResponse({ type: ClientDto })
  async confirm(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ClientDto> {
    return clientDto(await this.access.confirm(caller, id));
  }

  @Delete(':id')
  @HttpCode(204)
  @Route("Revoke an app's key", { needs: 'member' })
  @ApiNoContentResponse()
  revoke(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.access.revoke(caller, id);
  }
}

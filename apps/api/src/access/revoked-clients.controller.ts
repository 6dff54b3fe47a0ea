import { Controller, Get } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { ClientRepository } from '#services/access/client.repository';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';

class RevokedClientDto {
  @ApiProperty() id!: string;
  @ApiProperty() name!: string;
  @ApiProperty() revokedAt!: Date;
}

@Controller('v1/revoked-clients')
export class RevokedClientsController {
  constructor(private readonly clients: ClientRepository) {}

  @Get()
  @Route('List the names of revoked apps, whose ids stay in runs, jobs and the audit log', { needs: 'admin' })
  @ApiListing(RevokedClientDto)
  async list(): Promise<Listing<RevokedClientDto>> {
    return { items: await this.clients.revoked() };
  }
}

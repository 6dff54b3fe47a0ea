import { Controller, Get } from '@nestjs/common';
import type { Person } from '#services/domain/policy';
import type { Listing } from '#services/database/listing';
import { Connections } from '#services/logins/connections';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { ConnectionDto } from './logins.dto.js';

@Controller('v1/connections')
export class ConnectionsController {
  constructor(private readonly connections: Connections) {}

  @Get()
  @Route('List the sites on which tools act with your own account', { needs: 'member' })
  @ApiListing(ConnectionDto)
  async list(@CurrentCaller() person: Person): Promise<Listing<ConnectionDto>> {
    return { items: await this.connections.of(person) };
  }
}

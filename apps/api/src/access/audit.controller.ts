import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse, ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsOptional, IsUUID, Matches } from 'class-validator';
import { ClientRepository } from '#services/access/client.repository';
import { Audit, type AuditEntry } from '#services/audit/audit';
import type { Listing } from '#services/listing';
import { ANY_OBJECT, ApiListing, PageQuery } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';

class AuditQuery extends PageQuery {
  @ApiPropertyOptional({ description: 'A type such as `approval.denied`, or its first word.' })
  @IsOptional()
  @Matches(/^[a-z_.]{1,100}$/, { message: 'type must look like "approval" or "approval.denied"' })
  type?: string;

  @ApiPropertyOptional({ description: 'Only what this app did, or what was decided about it.' })
  @IsOptional()
  @IsUUID()
  client?: string;
}

class AuditEntryDto {
  @ApiProperty() id!: string;
  @ApiProperty({ example: 'approval.approved' }) type!: string;
  @ApiProperty({ enum: ['operator', 'app', 'tooldrop'] }) actor!: string;
  @ApiPropertyOptional({ description: 'The app that acted, or else the one that it is about.' }) client?: string;
  @ApiPropertyOptional({ description: "That app's name, also once it is revoked." }) clientName?: string;
  @ApiProperty({ ...ANY_OBJECT, description: 'Of a change, it has `before` and `after`.' }) data!: object;
  @ApiProperty() createdAt!: Date;
}

@Controller('v1/audit')
export class AuditController {
  constructor(
    private readonly audit: Audit,
    private readonly clients: ClientRepository,
  ) {}

  @Get()
  @Route('List the audit log, newest first', { needs: 'operator' })
  @ApiListing(AuditEntryDto)
  async list(@Query() query: AuditQuery): Promise<Listing<AuditEntryDto>> {
    const { items, next } = await this.audit.list(query);
    return { items: await this.shown(items), next };
  }

  @Get(':id')
  @Route('Read an entry of the audit log', { needs: 'operator' })
  @ApiOkResponse({ type: AuditEntryDto })
  async get(@Param('id') id: string): Promise<AuditEntryDto> {
    return (await this.shown([await this.audit.get(id)]))[0]!;
  }

  private async shown(entries: AuditEntry[]): Promise<AuditEntryDto[]> {
    const names = await this.clients.namesIn(entries);
    return entries.map(({ id, type, actor, clientId, data, createdAt }) => {
      return { id, type, actor, client: clientId ?? undefined, clientName: names.get(clientId)?.name, data, createdAt };
    });
  }
}

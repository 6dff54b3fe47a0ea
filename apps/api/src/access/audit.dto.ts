import { ApiProperty, ApiPropertyOptional, IntersectionType } from '@nestjs/swagger';
import { IsIn, IsOptional, IsRFC3339, IsUUID, Matches } from 'class-validator';
import { ANY_OBJECT, PageQuery } from '../http/listing.dto.js';
import { UserNameDto } from './users.dto.js';

export const EXPORT_TYPES = { csv: 'text/csv', jsonl: 'application/x-ndjson' };

class AuditFilter {
  @ApiPropertyOptional({ description: 'A type such as `approval.denied`, or its first word.' })
  @IsOptional()
  @Matches(/^[a-z_.]{1,100}$/, { message: 'type must look like "approval" or "approval.denied"' })
  type?: string;

  @ApiPropertyOptional({ description: 'Only what this app did, or what was decided about it.' })
  @IsOptional()
  @IsUUID()
  client?: string;

  @ApiPropertyOptional({ description: 'Only what this person and their apps did.' })
  @IsOptional()
  @IsUUID()
  user?: string;

  @ApiPropertyOptional({ format: 'date-time', description: 'From this time on.' })
  @IsOptional()
  @IsRFC3339()
  since?: string;

  @ApiPropertyOptional({ format: 'date-time', description: 'Before this time.' })
  @IsOptional()
  @IsRFC3339()
  until?: string;
}

export class AuditQuery extends IntersectionType(AuditFilter, PageQuery) {}

export class AuditExportQuery extends AuditFilter {
  @ApiPropertyOptional({ enum: Object.keys(EXPORT_TYPES), default: 'csv' })
  @IsIn(Object.keys(EXPORT_TYPES))
  format: keyof typeof EXPORT_TYPES = 'csv';
}

export class AuditEntryDto {
  @ApiProperty() id!: string;
  @ApiProperty({ example: 'approval.approved' }) type!: string;
  @ApiProperty({ enum: ['operator', 'user', 'app', 'tooldrop'] }) actor!: 'operator' | 'user' | 'app' | 'tooldrop';
  @ApiPropertyOptional({ description: 'The person who acted, or whose app did.' }) user?: UserNameDto;
  @ApiPropertyOptional({ description: 'The app that acted, or else the one that it is about.' }) client?: string;
  @ApiPropertyOptional({ description: "That app's name, also once it is revoked." }) clientName?: string;
  @ApiProperty({ ...ANY_OBJECT, description: 'Of a change, it has `before` and `after`.' }) data!: object;
  @ApiProperty() createdAt!: Date;
}

import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import {
  ArrayMaxSize,
  ArrayUnique,
  IsArray,
  IsBoolean,
  IsIn,
  IsOptional,
  IsString,
  Length,
  Matches,
  ValidateIf,
} from 'class-validator';
import type { Client, Rights } from '#services/access/client.repository';
import { type Grant, GRANTS } from '#services/access/policy';
import { IsRate } from '../limits/limits.dto.js';

const MAX_LISTED = 1000;
const DROPLETS = { oneOf: [{ type: 'array', items: { type: 'string' } }, { enum: ['all'] }] };

/** One line for the operator to read. Control and direction characters could make it look like another. */
export function IsPlainLine(maxLength: number): PropertyDecorator {
  const message = '$property must not contain control characters';
  return applyDecorators(IsString(), Length(1, maxLength), Matches(/^[^\p{Cc}\p{Bidi_Control}]*$/u, { message }));
}

function IsNames(): PropertyDecorator {
  return applyDecorators(IsArray(), ArrayMaxSize(MAX_LISTED), IsString({ each: true }), ArrayUnique());
}

export function IsGrants(): PropertyDecorator {
  return applyDecorators(IsArray(), IsIn(GRANTS, { each: true }), ArrayUnique());
}

export class SettingsDto {
  @ApiPropertyOptional({ description: "While it is off, no app's key works." })
  @IsOptional()
  @IsBoolean()
  mcp?: boolean;
}

class ReachDto {
  @ApiPropertyOptional({ type: [String], description: 'The logins that it may name in a build or a call.' })
  @IsOptional()
  @IsNames()
  logins?: string[];

  @ApiPropertyOptional({ description: "Whether a tool's own login is closed to it too, unless that is in `logins`." })
  @IsOptional()
  @IsBoolean()
  isHeldToLogins?: boolean;

  @ApiPropertyOptional({ ...DROPLETS, description: 'The ids of the only droplets that it may see and use.' })
  @ValidateIf((_, value) => value !== undefined && value !== 'all')
  @IsNames()
  droplets?: string[] | 'all';

  @IsRate('integer', 1, 1_000_000, 'REST requests and MCP tool calls, in each API process.')
  requestsPerMinute?: number | 'none';
}

export class RightsDto extends ReachDto {
  @ApiPropertyOptional({ enum: GRANTS, isArray: true })
  @IsOptional()
  @IsGrants()
  grants?: Grant[];
}

export class NewClientDto extends ReachDto {
  @ApiProperty()
  @IsPlainLine(200)
  name!: string;

  @ApiProperty({ enum: GRANTS, isArray: true })
  @IsGrants()
  grants!: Grant[];
}

export class ClientDto {
  @ApiProperty() id!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ enum: GRANTS, isArray: true }) grants!: Grant[];
  @ApiProperty({ type: [String] }) logins!: string[];
  @ApiProperty() isHeldToLogins!: boolean;
  @ApiProperty(DROPLETS) droplets!: string[] | 'all';
  @ApiProperty({ oneOf: [{ type: 'integer' }, { enum: ['none'] }] }) requestsPerMinute!: number | 'none';
  @ApiProperty({ description: 'From a restore until the operator confirms it.' }) isPaused!: boolean;
  @ApiProperty() createdAt!: Date;
}

export class ApprovedClientDto extends ClientDto {
  @ApiProperty({ description: 'Shown this once.' }) key!: string;
}

export function rightsOf({
  grants,
  logins,
  isHeldToLogins,
  droplets,
  requestsPerMinute: rate,
}: RightsDto): Partial<Rights> {
  const requestsPerMinute = rate === 'none' ? null : rate;
  return { grants, logins, isHeldToLogins, droplets: droplets === 'all' ? null : droplets, requestsPerMinute };
}

export function clientDto(client: Client): ClientDto {
  const { id, name, grants, logins, isHeldToLogins, droplets, isPaused, createdAt } = client;
  const requestsPerMinute = client.requestsPerMinute ?? 'none';
  return {
    id,
    name,
    grants,
    logins,
    isHeldToLogins,
    droplets: droplets ?? 'all',
    requestsPerMinute,
    isPaused,
    createdAt,
  };
}

export function approvedClientDto({ client, key }: { client: Client; key: string }): ApprovedClientDto {
  return { ...clientDto(client), key };
}

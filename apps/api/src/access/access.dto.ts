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
import { type Grant, GRANTS } from '#services/domain/policy';
import { IsRate } from '../limits/limits.dto.js';

const MAX_LISTED = 1000;
export const NAMES_OR_ALL = { oneOf: [{ type: 'array', items: { type: 'string' } }, { enum: ['all'] }] };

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

export class SettingsChangesDto {
  @ApiPropertyOptional({ description: "While it is off, no app's key works." })
  @IsOptional()
  @IsBoolean()
  mcp?: boolean;
}

export class SettingsDto {
  @ApiProperty({ description: 'Whether AI apps may use MCP.' }) mcp!: boolean;
}

function IsNamesOrAll(description: string): PropertyDecorator {
  const isList = ValidateIf((_, value) => value !== undefined && value !== 'all');
  return applyDecorators(ApiPropertyOptional({ ...NAMES_OR_ALL, description }), isList, IsNames());
}

/** What a person or an app is held to. */
export class ReachDto {
  @ApiPropertyOptional({ type: [String], description: 'The logins that it may name in a build or a call.' })
  @IsOptional()
  @IsNames()
  logins?: string[];

  @IsNamesOrAll('The ids of the only droplets that it may see and use.')
  droplets?: string[] | 'all';

  @IsNamesOrAll('The full names of the only tools that it may see and use, within its droplets.')
  tools?: string[] | 'all';
}

export function reachOf({ logins, droplets, tools }: ReachDto): Partial<Pick<Rights, keyof ReachDto>> {
  return { logins, droplets: droplets === 'all' ? null : droplets, tools: tools === 'all' ? null : tools };
}

class AppReachDto extends ReachDto {
  @ApiPropertyOptional({ description: "Whether a tool's own login is closed to it too, unless that is in `logins`." })
  @IsOptional()
  @IsBoolean()
  isHeldToLogins?: boolean;

  @IsRate('integer', 1, 1_000_000, 'REST requests and MCP tool calls, in each API process.')
  requestsPerMinute?: number | 'none';
}

export class RightsDto extends AppReachDto {
  @ApiPropertyOptional({ enum: GRANTS, isArray: true })
  @IsOptional()
  @IsGrants()
  grants?: Grant[];
}

export class NewClientDto extends AppReachDto {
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
  @ApiProperty({ description: "Its owner's id." }) user!: string;
  @ApiProperty({ enum: GRANTS, isArray: true }) grants!: Grant[];
  @ApiProperty({ type: [String] }) logins!: string[];
  @ApiProperty() isHeldToLogins!: boolean;
  @ApiProperty(NAMES_OR_ALL) droplets!: string[] | 'all';
  @ApiProperty(NAMES_OR_ALL) tools!: string[] | 'all';
  @ApiProperty({ oneOf: [{ type: 'integer' }, { enum: ['none'] }] }) requestsPerMinute!: number | 'none';
  @ApiProperty({ description: 'From a restore until the operator confirms it.' }) isPaused!: boolean;
  @ApiProperty() createdAt!: Date;
}

export class ApprovedClientDto extends ClientDto {
  @ApiProperty({ description: 'Shown this once.' }) key!: string;
}

export function rightsOf({ grants, isHeldToLogins, requestsPerMinute: rate, ...reach }: RightsDto): Partial<Rights> {
  return { grants, isHeldToLogins, ...reachOf(reach), requestsPerMinute: rate === 'none' ? null : rate };
}

export function clientDto(client: Client): ClientDto {
  const { id, name, grants, logins, isHeldToLogins, droplets, isPaused, createdAt } = client;
  const requestsPerMinute = client.requestsPerMinute ?? 'none';
  return {
    id,
    name,
    user: client.userId,
    grants,
    logins,
    isHeldToLogins,
    droplets: droplets ?? 'all',
    tools: client.tools ?? 'all',
    requestsPerMinute,
    isPaused,
    createdAt,
  };
}

export function approvedClientDto({ client, key }: { client: Client; key: string }): ApprovedClientDto {
  return { ...clientDto(client), key };
}

import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Type } from 'class-transformer';
import {
  ArrayMaxSize,
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsObject,
  IsOptional,
  IsString,
  Matches,
  Max,
  MaxLength,
  Min,
} from 'class-validator';
import { CHANGE_KINDS, type ChangeKind, RELATIONS } from '#services/domain/watch';
import { type Format, FORMATS } from '#services/domain/webhook';
import { ANY_OBJECT, PageQuery } from '../http/listing.dto.js';
import { FORMAT } from '../webhooks/webhooks.dto.js';

export const CONDITION = {
  type: 'object' as const,
  required: ['field', 'is'],
  properties: {
    field: { type: 'string' },
    is: { type: 'string', enum: [...RELATIONS] },
    value: { oneOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }] },
    ignoreCase: { type: 'boolean' },
  },
};

/** An empty value (`""`, `[]`, a limit of 0) clears a setting. */
export class WatchChangesDto {
  @ApiPropertyOptional({ description: 'A label. It is not encrypted.' })
  @IsOptional()
  @Matches(/^\P{Cc}*$/u, { message: 'name must not contain control characters' })
  @MaxLength(200)
  @IsString()
  name?: string;

  @ApiPropertyOptional({ ...ANY_OBJECT, description: "Must fit the tool's `inputSchema`." })
  @IsOptional()
  @IsObject()
  input?: object;

  @ApiPropertyOptional({ description: "Another login for the tool's site." })
  @IsOptional()
  @IsString()
  login?: string;

  @ApiPropertyOptional({ description: 'The interval, such as "30s", "15m", "6h" or "1d". At least 5s.' })
  @IsOptional()
  @IsString({ message: 'every must be text, such as "15m"' })
  every?: string;

  @ApiPropertyOptional({ description: 'In place of `every`: five fields, such as "0 9 * * 1-5".' })
  @IsOptional()
  @MaxLength(500)
  @IsString()
  cron?: string;

  @ApiPropertyOptional({ description: 'Of `cron`, such as "Europe/Berlin". By default UTC.' })
  @IsOptional()
  @MaxLength(100)
  @IsString()
  timeZone?: string;

  @ApiPropertyOptional({ description: 'Where events go: a URL, or a mail address. Without one they can be polled.' })
  @IsOptional()
  @IsString()
  webhook?: string;

  @ApiPropertyOptional(FORMAT)
  @IsOptional()
  @IsIn(FORMATS)
  format?: Format;

  @ApiPropertyOptional({
    description: 'true answers with a new `feedUrl`, an Atom feed that needs no key. false revokes it.',
  })
  @IsOptional()
  @IsBoolean()
  feed?: boolean;

  @ApiPropertyOptional({
    oneOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }],
    description: 'The field or fields that identify a row. Inferred when absent.',
  })
  @IsOptional()
  @IsString({ each: true, message: "key must be a field's name or a list of them" })
  key?: string | string[];

  @ApiPropertyOptional({ type: [String], description: 'Fields whose changes do not count.' })
  @IsOptional()
  @IsString({ each: true })
  @ArrayMaxSize(200)
  @IsArray()
  ignore?: string[];

  @ApiPropertyOptional({ type: 'array', items: CONDITION, description: 'Sends only the rows that meet all of these.' })
  @IsOptional()
  @ArrayMaxSize(20)
  @IsArray()
  where?: unknown[];

  @ApiPropertyOptional({ description: 'Sends a row once, as it comes to meet `where`, and not at each later change.' })
  @IsOptional()
  @IsBoolean()
  crossing?: boolean;

  @ApiPropertyOptional({
    type: 'array',
    items: { type: 'string', enum: [...CHANGE_KINDS] },
    description: 'Sends only these kinds of change.',
  })
  @IsOptional()
  @IsIn(CHANGE_KINDS, { each: true })
  @IsArray()
  only?: ChangeKind[];

  @ApiPropertyOptional({ type: 'integer', minimum: 0, description: 'Reads only the first rows of a long list.' })
  @IsOptional()
  @Min(0)
  @IsInt()
  limit?: number;

  @ApiPropertyOptional({
    type: 'integer',
    minimum: 1,
    maximum: 1000,
    description: 'How many runs in a row must fail before `watch.failing` is sent. At first 3.',
  })
  @IsOptional()
  @Max(1000)
  @Min(1)
  @IsInt()
  failAfter?: number;
}

export class NewWatchDto extends WatchChangesDto {
  @ApiProperty({ description: "A read tool's full name." })
  @MaxLength(200)
  @IsString()
  tool!: string;
}

export class WatchesQuery extends PageQuery {
  @ApiPropertyOptional({ description: "A tool's full name." })
  @IsOptional()
  @Matches(/^[\w-]{1,64}$/, { message: "tool must be a tool's full name" })
  tool?: string;
}

export class ChangesQuery extends PageQuery {
  @ApiPropertyOptional({
    type: 'integer',
    minimum: 0,
    description:
      'The last `sequence` that you have seen, or 0. With it events come oldest first, without it newest first.',
  })
  @IsOptional()
  @Type(() => Number)
  @Min(0)
  @IsInt()
  after?: number;
}

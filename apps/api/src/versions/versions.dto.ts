import { ApiExtraModels, ApiProperty, ApiPropertyOptional, getSchemaPath } from '@nestjs/swagger';
import { Type } from 'class-transformer';
import {
  ArrayNotEmpty,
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
import { type ChainStep, type JsonObject, type Recipe, STRATEGIES, type Strategy, type ToolDefinition } from '#recipes';
import { ServiceError } from '#services/errors';
import type { NewField } from '#services/versions/field-request';
import { VERSION_REASONS, type VersionReason } from '#services/domain/version';
import type { VersionRecord } from '#services/versions/versions.service';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { recipePart } from '../http/recipe-schemas.js';
import { ReportDto } from '../jobs/report.dto.js';
import { ComparisonDto } from './comparison.dto.js';

const MAX_VERSION = 999_999_999;
const MAX_NOTE_LENGTH = 1000;
const NO_NUL = [/^[^\0]*$/, { message: 'note must not hold a NUL character' }] as const;
const FIELD_TYPES = ['string', 'number', 'boolean'];

export function versionNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new ServiceError('not_found', `There is no version "${text.slice(0, 100)}"; versions count from 1.`);
}

export class CompareQuery {
  @ApiPropertyOptional({ type: 'integer', description: 'By default the version before `to`.' })
  @IsOptional()
  @Type(() => Number)
  @Max(MAX_VERSION)
  @Min(1)
  @IsInt()
  from?: number;

  @ApiPropertyOptional({ type: 'integer', description: 'By default the version in use.' })
  @IsOptional()
  @Type(() => Number)
  @Max(MAX_VERSION)
  @Min(1)
  @IsInt()
  to?: number;
}

class NoteDto {
  @ApiPropertyOptional({ description: 'Why; kept with the new version.' })
  @IsOptional()
  @Matches(...NO_NUL)
  @MaxLength(MAX_NOTE_LENGTH)
  @IsString()
  note?: string;
}

export class RollBackDto extends NoteDto {
  @ApiPropertyOptional({ type: 'integer', description: 'By default the one before the version in use.' })
  @IsOptional()
  @Max(MAX_VERSION)
  @Min(1)
  @IsInt()
  version?: number;

  @ApiPropertyOptional({ default: true, description: 'Without a pin, the next call that fails starts a heal.' })
  @IsBoolean()
  pin: boolean = true;

  @ApiPropertyOptional({ description: 'Rolls back although watches need a field or an input that the version lacks.' })
  @IsOptional()
  @IsBoolean()
  force?: boolean;
}

export class RecipeQuery extends NoteDto {
  @ApiPropertyOptional({ description: 'The login that its calls use, if not the one that they did.' })
  @IsOptional()
  @IsString()
  login?: string;
}

export class WordingDto {
  @ApiPropertyOptional()
  @IsOptional()
  @Matches(/\S/, { message: 'summary must not be empty' })
  @IsString()
  summary?: string;

  @ApiPropertyOptional()
  @IsOptional()
  @Matches(/\S/, { message: 'title must not be empty' })
  @IsString()
  title?: string;
}

export class NewFieldDto implements NewField {
  @ApiProperty({ description: 'The compiler looks for a column, label or key that means this.' })
  @Matches(/^\P{C}*[^\s\p{C}]\P{C}*$/u, { message: 'name must be a word or a few' })
  @MaxLength(64)
  @IsString()
  name!: string;

  @ApiPropertyOptional({ enum: FIELD_TYPES, default: 'string' })
  @IsIn(FIELD_TYPES)
  type: NewField['type'] = 'string';

  @ApiPropertyOptional({ description: 'Where to start, if the page has moved since the build.' })
  @IsOptional()
  @MaxLength(8000)
  @IsString()
  url?: string;

  @ApiPropertyOptional({
    type: 'array',
    items: ANY_OBJECT,
    description:
      "A few rows of the first example's result, each with the new field. Otherwise that is found by its name.",
  })
  @IsOptional()
  @IsObject({ each: true })
  @ArrayNotEmpty()
  sample?: NewField['sample'];

  @ApiPropertyOptional({ description: 'Builds again although that undoes an edit of the recipe.' })
  @IsOptional()
  @IsBoolean()
  force?: boolean;
}

export class VersionDto {
  @ApiProperty() version!: number;
  @ApiProperty({ description: 'Whether it answers calls.' }) isActive!: boolean;
  @ApiProperty({ enum: VERSION_REASONS }) reason!: VersionReason;
  @ApiPropertyOptional({ description: 'Why it was made. Of a heal: how the version before failed.' }) note?: string;
  @ApiPropertyOptional({ description: 'The job that published it.' }) job?: string;
  @ApiPropertyOptional({ description: 'What that job proved, and what not.' }) evidence?: ReportDto;
  @ApiPropertyOptional({ description: 'From the version before.' }) diff?: ComparisonDto;
  @ApiProperty({ enum: [...STRATEGIES, 'chain'] }) strategy!: Strategy | 'chain';
  @ApiPropertyOptional({ ...recipePart('Recipe'), description: 'A chain has none.' }) recipe?: Recipe;
  @ApiProperty() createdAt!: Date;
}

class ChainDefinitionDto {
  @ApiProperty() title!: string;
  @ApiProperty() summary!: string;
  @ApiProperty({ enum: ['read'] }) authority!: 'read';
  @ApiProperty(ANY_OBJECT) inputSchema!: JsonObject;
  @ApiProperty(ANY_OBJECT) outputSchema!: JsonObject;
  @ApiProperty({ type: 'array', items: recipePart('ChainStep') }) chain!: ChainStep[];
}

@ApiExtraModels(ChainDefinitionDto)
export class VersionDetailDto extends VersionDto {
  @ApiPropertyOptional() login?: string;
  @ApiProperty({
    oneOf: [recipePart('ToolDefinition'), { $ref: getSchemaPath(ChainDefinitionDto) }],
    description: 'All of it, as `tool` in an exported file.',
  })
  tool!: ToolDefinition | ChainDefinitionDto;
}

export function versionDto(record: VersionRecord): VersionDto {
  const { number, isActive, reason, note, jobId, evidence, diff, definition, createdAt } = record;
  const { recipe } = definition;
  const origin = { reason, note: note ?? undefined, job: jobId ?? undefined, evidence, diff };
  return { version: number, isActive, ...origin, strategy: recipe?.strategy ?? 'chain', recipe, createdAt };
}

export function versionDetailDto(record: VersionRecord): VersionDetailDto {
  return { ...versionDto(record), login: record.loginId ?? undefined, tool: record.definition };
}

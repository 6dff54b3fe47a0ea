import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ArrayMaxSize, IsArray, IsBoolean, IsObject, IsOptional, IsString, ValidateBy } from 'class-validator';
import { isObject, type JsonObject } from '#recipes';
import type { FolderOrder } from '#services/folder/plan';
import { ANY_OBJECT } from '../http/listing.dto.js';

const MAX_TRIALS_AT_ONCE = 100;

/** An optional object whose members are all of one type. */
function ByName(type: 'string' | 'object', description: string): PropertyDecorator {
  const fits = (member: unknown): boolean => (type === 'object' ? isObject(member) : typeof member === 'string');
  const validator = {
    validate: (value: unknown): boolean => isObject(value) && Object.values(value).every(fits),
    defaultMessage: (): string => `$property must be an object of ${type}s`,
  };
  return applyDecorators(
    ApiPropertyOptional({ type: 'object', additionalProperties: { type }, description }),
    IsOptional(),
    ValidateBy({ name: 'byName', validator }),
  );
}

export class ExportOrderDto {
  @ApiPropertyOptional({ ...ANY_OBJECT, description: "The folder's present sites.json, whose names stay." })
  @IsOptional()
  @IsObject()
  sitesFile?: JsonObject;

  @ApiPropertyOptional({ description: 'Also gives the tools that need choices or texts from behind a login.' })
  @IsOptional()
  @IsBoolean()
  withChoices?: boolean;
}

export class FolderOrderDto implements FolderOrder {
  @ApiProperty({ ...ANY_OBJECT, description: 'The JSON of each file, by its path in the folder.' })
  @IsObject()
  files!: JsonObject;

  @ByName('string', "By a site's name: its address here, with any path prefix.")
  sites?: Record<string, string>;

  @ByName('string', "By a login's name in the files: the id or name of a shared login here.")
  logins?: Record<string, string>;

  @ByName('string', "By a watch's DROPLET/NAME: the address that it posts to here.")
  webhooks?: Record<string, string>;

  @ByName('object', "By a tool's full name: an input that has rows here.")
  examples?: Record<string, JsonObject>;

  @ApiPropertyOptional({ description: 'Each site that has no address here has the one in sites.json.' })
  @IsOptional()
  @IsBoolean()
  sitesAsWritten?: boolean;

  @ApiPropertyOptional({ description: 'The folder replaces what has changed here.' })
  @IsOptional()
  @IsBoolean()
  overwrite?: boolean;

  @ApiPropertyOptional({ description: "Deletes the tools and watches that were taken out of the folder's droplets." })
  @IsOptional()
  @IsBoolean()
  prune?: boolean;
}

export class TrialsOrderDto extends FolderOrderDto {
  @ApiProperty({ type: [String], maxItems: MAX_TRIALS_AT_ONCE, description: 'Full names.' })
  @IsString({ each: true })
  @ArrayMaxSize(MAX_TRIALS_AT_ONCE)
  @IsArray()
  tools!: string[];
}

export class ApplyDto extends FolderOrderDto {
  @ByName('string', 'By full name: the job that passed each tool whose `trial` is `needed`.')
  trials?: Record<string, string>;
}

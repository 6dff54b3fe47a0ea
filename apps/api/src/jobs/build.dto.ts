import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import {
  Allow,
  IsArray,
  IsBoolean,
  IsIn,
  IsObject,
  IsOptional,
  IsString,
  Matches,
  MaxLength,
  ValidateBy,
  ValidateIf,
} from 'class-validator';
import type { JsonObject, ProposedReader, Row } from '#recipes';
import type { BuildOrder } from '#services/job-records/build-plan';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { READER } from './reader.dto.js';

const AUTHORITIES = ['read', 'write'];

const FIELD_TYPES = ['string', 'number', 'boolean'];

function isFields(value: unknown): boolean {
  if (Array.isArray(value)) return value.every((name) => typeof name === 'string');
  return typeof value === 'object' && Object.values(value ?? {}).every((type) => FIELD_TYPES.includes(type as string));
}

export class BuildDto {
  @ApiProperty({ description: 'Where a person would start.' })
  @MaxLength(8000)
  @IsString()
  url!: string;

  @ApiProperty({ description: 'What the tool should do, in plain words.' })
  @Matches(/\S/, { message: 'task must not be empty' })
  @MaxLength(4000)
  @IsString()
  task!: string;

  @ApiPropertyOptional({ maxLength: 23, description: 'Derived from `url` when absent.' })
  @IsOptional()
  @IsString()
  droplet?: string;

  @ApiPropertyOptional({ maxLength: 32, description: 'Derived from `task` when absent.' })
  @IsOptional()
  @IsString()
  name?: string;

  @ApiPropertyOptional({
    description: "A person's build replaces the tool that has its `name`, unless this is false.",
  })
  @IsOptional()
  @IsBoolean()
  replace?: boolean;

  @ApiPropertyOptional({
    ...ANY_OBJECT,
    description:
      "One example; its keys become the tool's inputs. A date is in ISO form, whatever the site takes. A file to upload is {name, base64}.",
  })
  @IsOptional()
  @IsObject()
  inputs?: JsonObject;

  @ApiPropertyOptional({
    type: [String],
    description:
      "Inputs that a call may leave out. Their control then stays as the page offers it: no filter, or the record's present value.",
  })
  @IsOptional()
  @IsString({ each: true })
  @IsArray()
  optional?: string[];

  @ApiPropertyOptional({
    oneOf: [{ type: 'array', items: ANY_OBJECT }, ANY_OBJECT],
    description:
      'A few rows that the example returns. One object asks for a single record. Of a value that is a list, the first entries are enough.',
  })
  @Allow()
  sample?: Row | Row[];

  @ApiPropertyOptional({
    enum: ['file'],
    description: 'For a download. The sample is then {name}, as a browser saves the file.',
  })
  @IsOptional()
  @IsIn(['file'])
  output?: 'file';

  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'A Chrome DevTools Recorder export.' })
  @Allow()
  recording?: unknown;

  @ApiPropertyOptional({
    oneOf: [
      { type: 'array', items: { type: 'string' } },
      { type: 'object', additionalProperties: { type: 'string', enum: FIELD_TYPES } },
    ],
    description: "Without a sample: the output's field names, or an object of names and types.",
  })
  @IsOptional()
  @ValidateBy(
    { name: 'isFields', validator: { validate: isFields } },
    { message: `fields must be a list of names, or an object of names and types (${FIELD_TYPES.join(', ')})` },
  )
  fields?: BuildOrder['fields'];

  @ApiPropertyOptional({ enum: AUTHORITIES, default: 'read', description: 'A tool reads by default.' })
  @IsOptional()
  @IsIn(AUTHORITIES)
  authority?: BuildOrder['authority'];

  @ApiPropertyOptional({ description: 'Whether the write destroys something.' })
  @IsOptional()
  @IsBoolean()
  isDestructive?: boolean;

  @ApiPropertyOptional({ description: "A login's id. The tool remembers it." })
  @IsOptional()
  @IsString()
  login?: string;

  @ApiPropertyOptional({ oneOf: [ANY_OBJECT, { type: 'string' }], description: 'A HAR file, or its text.' })
  @Allow()
  har?: unknown;

  @ApiPropertyOptional({ description: 'The text of "Copy as cURL".' })
  @IsOptional()
  @IsString()
  curl?: string;

  @ApiPropertyOptional({
    oneOf: [ANY_OBJECT, { type: 'string' }],
    description: "The site's API description, or its URL.",
  })
  @ValidateIf((_, value) => value !== undefined && typeof value !== 'string')
  @IsObject({ message: 'openapi must be an API description or its URL' })
  openapi?: JsonObject | string;

  @ApiPropertyOptional(READER)
  @IsOptional()
  @IsObject()
  reader?: ProposedReader;
}

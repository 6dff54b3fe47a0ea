import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ArrayMaxSize, IsArray, IsObject, IsOptional } from 'class-validator';
import type { Correction, Json, JsonObject, Row } from '#recipes';
import { MAX_CORRECTED_ROWS } from '#services/corrections/check-correction';
import { ANY_OBJECT } from './listing.dto.js';
import { recipePart } from './recipe-schemas.js';

const ROWS = { type: 'array', items: ANY_OBJECT, maxItems: MAX_CORRECTED_ROWS } as const;

export class CorrectionDto {
  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'The input of the call whose result is wrong.' })
  @IsOptional()
  @IsObject()
  input?: JsonObject;

  @ApiPropertyOptional({ ...ROWS, description: 'Rows that this input must give. A row may name only some fields.' })
  @IsOptional()
  @IsObject({ each: true })
  @ArrayMaxSize(MAX_CORRECTED_ROWS)
  @IsArray()
  rows?: Row[];

  @ApiPropertyOptional({
    ...ROWS,
    description:
      'Rows that it must not give. One with a wrong value goes here as it came, and in `rows` as it should be.',
  })
  @IsOptional()
  @IsObject({ each: true })
  @ArrayMaxSize(MAX_CORRECTED_ROWS)
  @IsArray()
  notRows?: Row[];
}

export class ReadingDto {
  @ApiProperty() field!: string;
  @ApiProperty(recipePart('Json')) value!: Json;
  @ApiProperty({ ...recipePart('Correction'), description: 'The body of the correction that chooses this reading.' })
  correction!: Correction;
}

import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { type Json, STRATEGIES, type Strategy } from '#recipes';
import { recipePart } from '../http/recipe-schemas.js';

class HealMetaDto {
  @ApiProperty({ enum: ['running', 'pinned', 'backing_off', 'healed', 'not_needed'] }) status!:
    'running' | 'pinned' | 'backing_off' | 'healed' | 'not_needed';
  @ApiPropertyOptional() job?: string;
  @ApiPropertyOptional({ description: 'The version that failed, when the call ran again.' }) failedVersion?: number;
  @ApiPropertyOptional() waitedMs?: number;
}

class PartMetaDto {
  @ApiProperty() tool!: string;
  @ApiProperty() version!: number;
  @ApiProperty() calls!: number;
  @ApiProperty({ description: 'The rows for which it had nothing.' }) unmatched!: number;
}

export class CallMetaDto {
  @ApiPropertyOptional({ enum: [...STRATEGIES, 'chain'] }) strategy?: Strategy | 'chain';
  @ApiProperty() version!: number;
  @ApiProperty() durationMs!: number;
  @ApiPropertyOptional({ description: 'How many requests went to the site.' }) requests?: number;
  @ApiPropertyOptional({ description: 'Whether `limit` left rows out.' }) hasMore?: boolean;
  @ApiPropertyOptional({ description: 'Why the browser answered in place of the recipe.' }) fallbackReason?: string;
  @ApiPropertyOptional({ description: 'The answer comes from the cache.' }) cached?: boolean;
  @ApiPropertyOptional({ description: 'The call joined the same read in flight.' }) shared?: boolean;
  @ApiPropertyOptional({ description: 'When a cached or shared answer was fetched.' }) fetchedAt?: string;
  @ApiPropertyOptional({ description: 'How long ago that was.' }) ageMs?: number;
  @ApiPropertyOptional({ description: "A module's result is plain text." }) isText?: boolean;
  @ApiPropertyOptional({ description: 'The earlier approval that this call repeats. Nothing was sent.' })
  repeatOf?: string;
  @ApiPropertyOptional({ description: 'Why nothing was sent, or why the result is withheld.' }) notice?: string;
  @ApiPropertyOptional({ description: 'What became of the recipe that failed.' }) heal?: HealMetaDto;
  @ApiPropertyOptional({ type: [PartMetaDto], description: 'Of a chain: what each step did.' }) parts?: PartMetaDto[];
}

export class CallAnswerDto {
  @ApiProperty({
    ...recipePart('Json'),
    description: "Rows, or a single record. A module's tool may give text or any JSON.",
  })
  result!: Json;

  @ApiProperty() meta!: CallMetaDto;
}

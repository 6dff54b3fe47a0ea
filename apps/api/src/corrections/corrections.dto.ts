import { ApiProperty } from '@nestjs/swagger';
import type { JsonObject } from '#recipes';
import { CorrectionDto } from '../http/correction.dto.js';
import { ANY_OBJECT } from '../http/listing.dto.js';

export class KeptCorrectionDto extends CorrectionDto {
  @ApiProperty(ANY_OBJECT) declare input: JsonObject;
  @ApiProperty({ description: 'The version that it made.' }) version!: number;
}

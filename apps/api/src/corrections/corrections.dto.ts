import { ApiProperty } from '@nestjs/swagger';
import { CorrectionDto } from '../http/correction.dto.js';

export class KeptCorrectionDto extends CorrectionDto {
  @ApiProperty({ description: 'The version that it made.' }) version!: number;
}

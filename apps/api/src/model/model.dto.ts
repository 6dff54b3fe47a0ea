import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { MODEL_STATES } from '#services/questions/model.service';

class ExamDto {
  @ApiProperty() passed!: boolean;
  @ApiProperty({ description: 'How many control questions it got right before the first miss.' }) right!: number;
  @ApiProperty() of!: number;
  @ApiPropertyOptional({ description: 'What the missed one is about.' }) missed?: string;
  @ApiProperty({ format: 'date-time' }) takenAt!: string;
}

export class ModelDto {
  @ApiProperty({ enum: MODEL_STATES }) state!: (typeof MODEL_STATES)[number];
  @ApiProperty({ description: 'The state, as a sentence.' }) detail!: string;
  @ApiPropertyOptional({ description: 'The command that gets a missing model.' }) command?: string;
  @ApiPropertyOptional() name?: string;
  @ApiPropertyOptional({ enum: ['ollama', 'openai'] }) api?: 'ollama' | 'openai';
  @ApiPropertyOptional() url?: string;
  @ApiPropertyOptional() exam?: ExamDto;
}

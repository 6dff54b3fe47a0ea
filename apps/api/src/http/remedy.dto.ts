import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { REMEDY_ACTIONS, type RemedyAction } from '#recipes';

export const NEXT = { description: 'What to do now, as a sentence that names routes.' };

export class RemedyDto {
  @ApiProperty({ enum: REMEDY_ACTIONS, description: 'What to do now, for programs.' }) action!: RemedyAction;
  @ApiPropertyOptional({ description: 'The tool, droplet, job or login to do it to.' }) id?: string;
}

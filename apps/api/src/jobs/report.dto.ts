import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { type JsonObject, type Row, STRATEGIES, type Strategy } from '#recipes';
import { ANY_OBJECT } from '../http/listing.dto.js';

export class RejectionDto {
  @ApiProperty({ enum: STRATEGIES }) strategy!: Strategy;
  @ApiProperty() reason!: string;
  @ApiPropertyOptional({ type: 'array', items: ANY_OBJECT, description: 'The inputs on which it failed.' })
  inputs?: JsonObject[];
}

class RowChangeDto {
  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'A row that is new has none.' }) before?: Row;
  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'A row that is gone has none.' }) after?: Row;
}

class ResultChangeDto {
  @ApiProperty(ANY_OBJECT) input!: JsonObject;
  @ApiProperty({
    type: [RowChangeDto],
    description: 'The first of the rows that change; none if the result stays as it was.',
  })
  rows!: RowChangeDto[];
  @ApiProperty({ description: 'How many change.' }) count!: number;
  @ApiPropertyOptional({ description: 'The error in which the call used to end. All its rows are then new.' })
  errorBefore?: string;
}

export class ReportDto {
  @ApiPropertyOptional({ type: [String], description: 'Without a sample: what was taken for each field and filter.' })
  inferred?: string[];
  @ApiProperty({ type: [String] }) proved!: string[];
  @ApiProperty({ type: [String] }) unproved!: string[];
  @ApiProperty({ type: [RejectionDto] }) rejections!: RejectionDto[];
  @ApiProperty({ type: 'array', items: ANY_OBJECT, description: 'The first rows that the example returns.' })
  rows!: Row[];
  @ApiPropertyOptional({
    type: [ResultChangeDto],
    description: 'Of a correction: each input on which the two versions were compared, the corrected one first.',
  })
  changes?: ResultChangeDto[];
}

import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import type { Row } from '#recipes';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { FailureDto } from '../jobs/jobs.dto.js';

class SubjectDto {
  @ApiProperty() watch!: string;
  @ApiProperty() tool!: string;
}

class UpdatedRowDto {
  @ApiProperty(ANY_OBJECT) before!: Row;
  @ApiProperty(ANY_OBJECT) after!: Row;
}

class WatchedRowsDto extends SubjectDto {
  @ApiProperty({ type: 'array', items: ANY_OBJECT }) created!: Row[];
  @ApiProperty({ type: [UpdatedRowDto] }) updated!: UpdatedRowDto[];
  @ApiProperty({ type: 'array', items: ANY_OBJECT }) deleted!: Row[];
  @ApiPropertyOptional({ type: [String] }) warnings?: string[];
}

class WatchFailuresDto extends SubjectDto {
  @ApiProperty({ description: 'Failed runs in a row.' }) failures!: number;
  @ApiPropertyOptional() error?: FailureDto;
}

class EventDto {
  @ApiProperty({ description: 'The same as its `webhook-id`.' }) id!: string;
  @ApiProperty({ description: "Counts the watch's events from 1, without gaps." }) sequence!: number;
  @ApiProperty() timestamp!: Date;
}

export class RowsEventDto extends EventDto {
  @ApiProperty({ enum: ['watch.changed'] }) type!: 'watch.changed';
  @ApiProperty() data!: WatchedRowsDto;
}

export class FailuresEventDto extends EventDto {
  @ApiProperty({ enum: ['watch.failing', 'watch.recovered'] }) type!: 'watch.failing' | 'watch.recovered';
  @ApiProperty() data!: WatchFailuresDto;
}

export type WatchEventDto = RowsEventDto | FailuresEventDto;

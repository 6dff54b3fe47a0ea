import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Allow, IsInt, IsObject, IsOptional, IsString, Max, MaxLength, Min } from 'class-validator';
import type { JsonObject, Row } from '#recipes';
import { ANY_OBJECT } from '../http/listing.dto.js';

const MAX_POSITION = 1000;

export class PageOrderDto {
  @ApiProperty({ description: 'Where a build would start.' })
  @MaxLength(8000)
  @IsString()
  url!: string;

  @ApiPropertyOptional({ description: 'With it or with `inputs`, the way to the rows is explored as in a build.' })
  @IsOptional()
  @MaxLength(4000)
  @IsString()
  task?: string;

  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'As in a build.' })
  @IsOptional()
  @IsObject()
  inputs?: JsonObject;

  @ApiPropertyOptional({ description: "A login's id." })
  @IsOptional()
  @IsString()
  login?: string;

  @ApiPropertyOptional({
    ...ANY_OBJECT,
    description: 'A Chrome DevTools Recorder export, whose last page is pictured.',
  })
  @Allow()
  recording?: unknown;

  @ApiPropertyOptional({ oneOf: [ANY_OBJECT, { type: 'string' }], description: 'A HAR file, for its session.' })
  @Allow()
  har?: unknown;

  @ApiPropertyOptional({ description: 'The text of "Copy as cURL", for its session.' })
  @IsOptional()
  @IsString()
  curl?: string;
}

export class CallPictureDto {
  @ApiPropertyOptional(ANY_OBJECT)
  @IsObject()
  input: JsonObject = {};

  @ApiPropertyOptional({ type: 'integer', default: 1, description: 'Which row of the result the page should show.' })
  @Max(MAX_POSITION)
  @Min(1)
  @IsInt()
  position: number = 1;
}

class CellDto {
  @ApiProperty() list!: number;
  @ApiProperty() row!: number;
  @ApiProperty() column!: number;
}

class BoxDto {
  @ApiProperty() text!: string;
  @ApiProperty() x!: number;
  @ApiProperty() y!: number;
  @ApiProperty() width!: number;
  @ApiProperty() height!: number;
  @ApiPropertyOptional({ description: 'What the page calls it.' }) label?: string;
  @ApiPropertyOptional({ description: 'The address of the link that it lies in.' }) link?: string;
  @ApiPropertyOptional({ type: CellDto, description: 'Where it stands in a list.' }) cell?: CellDto;
}

export class PictureDto {
  @ApiProperty() url!: string;
  @ApiProperty({ format: 'date-time' }) takenAt!: string;
  @ApiProperty({ format: 'byte' }) jpeg!: string;
  @ApiProperty() width!: number;
  @ApiProperty() height!: number;
  @ApiProperty({ type: [BoxDto], description: "Each text that it shows, in the page's order." }) boxes!: BoxDto[];
  @ApiProperty({ description: 'The page goes on above or below.' }) isCut!: boolean;
  @ApiProperty({ description: 'It offers to sign in, and not to sign out.' }) looksSignedOut!: boolean;
}

class PicturedResultDto {
  @ApiProperty(ANY_OBJECT) input!: JsonObject;
  @ApiProperty({ type: 'array', items: ANY_OBJECT }) rows!: Row[];
  @ApiProperty() hasMore!: boolean;
}

export class JobPictureDto extends PictureDto {
  @ApiPropertyOptional({ description: 'The id of the question that it is for.' }) question?: string;
  @ApiPropertyOptional({ type: PicturedResultDto, description: "What the job's version gave when it was taken." })
  result?: PicturedResultDto;
}

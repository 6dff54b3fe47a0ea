import { ApiProperty, ApiPropertyOptional, PartialType } from '@nestjs/swagger';
import type { Json, JsonObject } from '#recipes';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { recipePart } from '../http/recipe-schemas.js';

class RequestPreviewDto {
  @ApiProperty() method!: string;
  @ApiProperty() url!: string;
  @ApiProperty({ type: 'object', additionalProperties: { type: 'string' } }) headers!: Record<string, string>;
  @ApiPropertyOptional(recipePart('Json')) body?: Json;
}

class ValueChangeDto {
  @ApiProperty() field!: string;
  @ApiProperty(recipePart('Json')) before!: Json;
  @ApiProperty(recipePart('Json')) after!: Json;
}

class UploadDto {
  @ApiProperty({ description: 'The input that has the file.' }) input!: string;
  @ApiProperty() name!: string;
  @ApiProperty() mediaType!: string;
  @ApiProperty({ description: 'In bytes.' }) size!: number;
  @ApiProperty() sha256!: string;
}

/** A compiled write has the request and `notes`. Any other tool has `tool`, `title`, `summary` and `input`. */
export class PreviewDto extends PartialType(RequestPreviewDto) {
  @ApiPropertyOptional({ type: [RequestPreviewDto], description: 'The earlier steps of a form, which are sent first.' })
  steps?: RequestPreviewDto[];
  @ApiPropertyOptional({
    type: [ValueChangeDto],
    description: 'Of an edit: what the record holds in the place of each input, and would hold.',
  })
  changes?: ValueChangeDto[];
  @ApiPropertyOptional({ type: [UploadDto] }) files?: UploadDto[];
  @ApiPropertyOptional({ type: [String] }) notes?: string[];

  @ApiPropertyOptional({
    description: 'This and the rest stand in for the request, if the tool is not a compiled write.',
  })
  tool?: string;
  @ApiPropertyOptional() title?: string;
  @ApiPropertyOptional() summary?: string;
  @ApiPropertyOptional(ANY_OBJECT) input?: JsonObject;
}

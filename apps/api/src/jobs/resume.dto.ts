import { ApiPropertyOptional, OmitType, PartialType } from '@nestjs/swagger';
import { IsArray, IsIn, IsOptional } from 'class-validator';
import { FILE_KINDS, type FileKind } from '#services/job-records/build-plan';
import { rulesOf } from '../http/dto-rules.js';
import { BuildDto } from './build.dto.js';

const OPTIONAL_FIELDS = rulesOf(BuildDto).fields.filter((field) => field !== 'url' && field !== 'task');

/** A field that is absent stays as it was. */
export class ResumeDto extends PartialType(BuildDto) {
  @ApiPropertyOptional({
    type: 'array',
    items: { type: 'string', enum: OPTIONAL_FIELDS },
    description: 'Fields of the earlier request to leave out.',
  })
  @IsOptional()
  @IsIn(OPTIONAL_FIELDS, { each: true })
  @IsArray()
  without?: string[];
}

export class BuildRequestDto extends OmitType(BuildDto, FILE_KINDS) {
  @ApiPropertyOptional({ enum: FILE_KINDS, description: 'The kind of file that it was given, which is not shown.' })
  file?: FileKind;
}

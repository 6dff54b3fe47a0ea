import { ApiProperty, ApiPropertyOptional, PickType } from '@nestjs/swagger';
import { ArrayMaxSize, ArrayNotEmpty, IsArray, IsIn, IsInt, IsOptional, Max, Min } from 'class-validator';
import type { JsonObject, Row } from '#recipes';
import { MAX_BATCH_CONCURRENCY, MAX_BATCH_INPUTS } from '#services/domain/batch';
import type { BatchResults } from '#services/batches/batches.service';
import { RUN_STATUSES, type RunStatus } from '#services/runs/run.repository';
import { ANY_OBJECT, PageQuery } from '../http/listing.dto.js';
import { withNextStep } from '../http/next-step.js';
import { FailureDto } from '../jobs/jobs.dto.js';
import { RunToolDto } from '../tools/tools.dto.js';

export class BatchDto extends PickType(RunToolDto, ['limit', 'fields', 'login']) {
  @ApiProperty({ type: 'array', items: ANY_OBJECT, description: "Each is one call's input." })
  @ArrayMaxSize(MAX_BATCH_INPUTS, { message: `inputs must not have more than ${MAX_BATCH_INPUTS} entries` })
  @ArrayNotEmpty()
  @IsArray()
  inputs!: unknown[];

  @ApiPropertyOptional({ type: 'integer', description: "Inputs that run at once, within the site's limits." })
  @IsOptional()
  @Max(MAX_BATCH_CONCURRENCY)
  @Min(1)
  @IsInt()
  concurrency?: number;
}

export class ResultsQuery extends PageQuery {
  @ApiPropertyOptional({ enum: RUN_STATUSES, description: 'Only these inputs, each with its `index`.' })
  @IsOptional()
  @IsIn(RUN_STATUSES)
  status?: RunStatus;
}

class BatchItemDto {
  @ApiPropertyOptional({ description: 'With `status`: its place among the inputs, from 0.' }) index?: number;
  @ApiProperty(ANY_OBJECT) input!: JsonObject;
  @ApiPropertyOptional({
    oneOf: [{ type: 'array', items: ANY_OBJECT }, ANY_OBJECT],
    description: 'Rows, or one record.',
  })
  result?: Row | Row[];
  @ApiPropertyOptional({ description: 'Whether `limit` left rows out.' }) hasMore?: boolean;
  @ApiPropertyOptional() error?: FailureDto;
}

class BatchColumnsDto {
  @ApiProperty({ type: [String] }) inputs!: string[];
  @ApiProperty({ type: [String] }) fields!: string[];
}

export class BatchResultsDto {
  @ApiProperty({ type: [BatchItemDto] }) items!: BatchItemDto[];
  @ApiPropertyOptional() next?: string;
  @ApiProperty() tool!: string;
  @ApiProperty({ description: 'The names that a table of the results has.' }) columns!: BatchColumnsDto;
  @ApiProperty({ description: 'Inputs that have no result yet. The items end before the first of them.' })
  pending!: number;
  @ApiPropertyOptional({ description: 'When the inputs and results are deleted.' }) keptUntil?: Date;
}

export function batchResultsDto({ items, ...page }: BatchResults, isFiltered: boolean): BatchResultsDto {
  const shown = items.map(({ index, ...item }): BatchItemDto => ({
    ...(isFiltered && { index }),
    ...('error' in item
      ? { ...item, error: withNextStep(item.error, page.tool) }
      : { ...item, result: item.result as Row | Row[] }),
  }));
  return { items: shown, ...page };
}

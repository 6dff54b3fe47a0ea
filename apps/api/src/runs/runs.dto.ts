import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsOptional, Matches } from 'class-validator';
import { STRATEGIES, type Strategy } from '#recipes';
import { type Run, RUN_STATUSES, type RunStatus } from '#services/runs/run.repository';
import { PageQuery } from '../http/listing.dto.js';
import { withNextStep } from '../http/next-step.js';
import { FailureDto } from '../jobs/jobs.dto.js';
import { REQUEST_ID } from '../http/request-id.js';

export class RunStatusQuery extends PageQuery {
  @ApiPropertyOptional({ enum: RUN_STATUSES })
  @IsOptional()
  @IsIn(RUN_STATUSES)
  status?: RunStatus;
}

export class RunsQuery extends RunStatusQuery {
  @ApiPropertyOptional({ description: "A tool's full name." })
  @IsOptional()
  @Matches(/^[\w-]{1,64}$/, { message: "tool must be a tool's full name" })
  tool?: string;

  @ApiPropertyOptional({ pattern: REQUEST_ID.source, description: "From an answer's header X-Request-Id." })
  @IsOptional()
  @Matches(REQUEST_ID, { message: "requestId must be a request's id" })
  requestId?: string;
}

class RunStepDto {
  @ApiProperty({ description: 'Of the tool. A call that waited for a heal has steps of two.' }) version!: number;
  @ApiProperty({ description: 'Its place in the recipe.' }) index!: number;
  @ApiProperty({ type: [String], description: 'Its own, and those of the steps that read its pages.' }) ops!: string[];
  @ApiProperty() durationMs!: number;
  @ApiProperty() requests!: number;
  @ApiProperty({ description: 'How many there were after it.' }) rows!: number;
  @ApiPropertyOptional() hasFailed?: boolean;
  @ApiPropertyOptional({ description: 'It is of the browser fallback.' }) isFallback?: boolean;
  @ApiPropertyOptional({ description: 'It is of a further run, which checked the result.' }) isCheck?: boolean;
}

export class RunDto {
  @ApiProperty() id!: string;
  @ApiProperty() tool!: string;
  @ApiProperty() version!: number;
  @ApiProperty({ enum: RUN_STATUSES }) status!: RunStatus;
  @ApiProperty({ enum: ['rest', 'mcp', 'watch', 'batch'] }) via!: 'rest' | 'mcp' | 'watch' | 'batch';
  @ApiProperty({ description: 'The id of the person who called, or whose app did.' }) user!: string;
  @ApiProperty({ description: 'It ran with a personal login.' }) isPrivate!: boolean;
  @ApiPropertyOptional({ description: 'The app that called.' }) client?: string;
  @ApiPropertyOptional({ description: 'Of the request that ran it.' }) requestId?: string;
  @ApiPropertyOptional({ enum: [...STRATEGIES, 'chain'] }) strategy?: Strategy | 'chain';
  @ApiPropertyOptional() rowCount?: number;
  @ApiPropertyOptional() error?: FailureDto;
  @ApiProperty({ type: [RunStepDto] }) steps!: RunStepDto[];
  @ApiProperty() durationMs!: number;
  @ApiProperty() startedAt!: Date;
}

export function runDto({ userId, clientId, requestId, strategy, rowCount, error, steps, ...run }: Run): RunDto {
  return {
    ...run,
    status: error ? 'failed' : 'succeeded',
    user: userId,
    client: clientId ?? undefined,
    requestId: requestId ?? undefined,
    strategy: strategy ?? undefined,
    rowCount: rowCount ?? undefined,
    error: error ? withNextStep(error, run.tool) : undefined,
    steps: steps ?? [],
  };
}

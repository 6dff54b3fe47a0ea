import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { type Health, HEALTHS } from '#services/domain/health';
import type { HealthReport } from '#services/tools/health.service';
import { withNextStep } from '../http/next-step.js';
import { FailureDto, JobDto, jobDto } from '../jobs/jobs.dto.js';

export class HealthDto {
  @ApiProperty() tool!: string;
  @ApiProperty() version!: number;
  @ApiProperty({ enum: HEALTHS }) health!: Health;
  @ApiProperty() isPinned!: boolean;
  @ApiPropertyOptional({ description: 'Why it is degraded.' }) problem?: FailureDto;
  @ApiPropertyOptional() degradedAt?: Date;
  @ApiPropertyOptional({ description: 'Until then no call starts a heal.' }) nextHealAt?: Date;
  @ApiPropertyOptional() lastHeal?: JobDto;
  @ApiPropertyOptional() lastTest?: JobDto;
  @ApiPropertyOptional({ description: "The tool's builds, heals, edits and tests in Temporal's UI." })
  workflowsUrl?: string;
}

export function healthDto({ problem, lastHeal, lastTest, ...report }: HealthReport): HealthDto {
  return {
    ...report,
    problem: problem && withNextStep(problem, report.tool),
    lastHeal: lastHeal && jobDto(lastHeal),
    lastTest: lastTest && jobDto(lastTest),
  };
}

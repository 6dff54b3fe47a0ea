import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsOptional, Matches } from 'class-validator';
import { type Period, PERIODS } from '#services/runs/statistics';

export class StatisticsQuery {
  @ApiPropertyOptional({ enum: PERIODS, default: 'day' })
  @IsIn(PERIODS)
  period: Period = 'day';

  @ApiPropertyOptional({ description: "A tool's full name. By default, all tools." })
  @IsOptional()
  @Matches(/^[\w-]{1,64}$/, { message: "tool must be a tool's full name" })
  tool?: string;
}

class FiguresDto {
  @ApiProperty() calls!: number;
  @ApiProperty() errors!: number;
  @ApiPropertyOptional({ description: 'Of the calls that succeeded, like `p95Ms`.' }) p50Ms?: number;
  @ApiPropertyOptional() p95Ms?: number;
}

class TimeStepDto extends FiguresDto {
  @ApiProperty({ description: 'When it began.' }) at!: Date;
}

export class StatisticsDto extends FiguresDto {
  @ApiProperty() stepMs!: number;
  @ApiProperty({ type: [TimeStepDto], description: 'Oldest first, without gaps.' }) steps!: TimeStepDto[];
}

export class ScreenshotDto {
  @ApiProperty({ format: 'date-time' }) takenAt!: string;
  @ApiProperty({ format: 'byte' }) jpeg!: string;
}

export class ScheduleLinkDto {
  @ApiPropertyOptional({ description: "Its page in Temporal's UI, if that has a known address." }) url?: string;
}

export class AboutDto {
  @ApiProperty() version!: string;
  @ApiPropertyOptional() temporalUiUrl?: string;
  @ApiProperty({ type: [String], description: "Runs `tooldrop` on the API's machine, if possible without PATH." })
  command!: string[];
}

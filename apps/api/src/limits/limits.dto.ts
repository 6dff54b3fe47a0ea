import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsBoolean, IsInt, IsNumber, IsOptional, IsString, Max, MaxLength, Min, ValidateIf } from 'class-validator';
import { MAX_CACHE_SECONDS } from '#services/execution/read-cache';
import type { SiteLimits } from '#services/tools/politeness';

const MAX_CONCURRENCY = 1000;

/** A number within bounds, or `none` for no limit. It may be left out. */
export function IsRate(
  type: 'number' | 'integer',
  minimum: number,
  maximum: number,
  description: string,
): PropertyDecorator {
  const message = `$property must be ${type === 'integer' ? 'a whole' : 'a'} number from ${minimum} to ${maximum}, or "none"`;
  return applyDecorators(
    ApiPropertyOptional({ oneOf: [{ type, minimum, maximum }, { enum: ['none'] }], description }),
    ValidateIf((_, value) => value !== undefined && value !== 'none'),
    type === 'integer' ? IsInt({ message }) : IsNumber({}, { message }),
    Min(minimum, { message }),
    Max(maximum, { message }),
  );
}

export class NewSiteDto {
  @ApiProperty({ description: 'Any address on the site.' })
  @MaxLength(2000)
  @IsString()
  url!: string;
}

export class SiteLimitsDto {
  @ApiPropertyOptional({ type: 'integer', minimum: 1, maximum: MAX_CONCURRENCY, description: 'Requests at once.' })
  @IsOptional()
  @Max(MAX_CONCURRENCY)
  @Min(1)
  @IsInt()
  concurrency?: number;

  @IsRate('number', 0.05, 100_000, "A second's worth may leave at once.")
  requestsPerSecond?: number | 'none';

  @ApiPropertyOptional({
    description: 'The site is yours, so its robots.txt does not apply. By default, private sites are.',
  })
  @IsOptional()
  @IsBoolean()
  isOwn?: boolean;
}

export class CacheDto {
  @ApiProperty({ type: 'integer', minimum: 0, maximum: MAX_CACHE_SECONDS, description: '0 switches it off.' })
  @Max(MAX_CACHE_SECONDS)
  @Min(0)
  @IsInt()
  seconds!: number;
}

export function siteLimitsOf({ concurrency, requestsPerSecond: rate, isOwn }: SiteLimitsDto): SiteLimits {
  return { concurrency, requestsPerSecond: rate === 'none' ? null : rate, isOwn };
}

export function siteLimitsDto({ concurrency, requestsPerSecond: rate, isOwn }: SiteLimits): SiteLimitsDto {
  return { concurrency, requestsPerSecond: rate === null ? 'none' : rate, isOwn };
}

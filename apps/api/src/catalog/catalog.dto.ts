import { ApiProperty } from '@nestjs/swagger';
import { IsBoolean } from 'class-validator';
import { limitsInForce } from '#services/tools/politeness';
import type { Site } from '#services/catalog/site.repository';
import { SiteLimitsDto, siteLimitsDto } from '../limits/limits.dto.js';

export class AllowSiteDto {
  @ApiProperty({ description: 'False closes a site on a private network to all builds and calls.' })
  @IsBoolean()
  isAllowed!: boolean;
}

class LimitsInForceDto {
  @ApiProperty({ type: 'integer' }) concurrency!: number;
  @ApiProperty({ oneOf: [{ type: 'number' }, { enum: ['none'] }] }) requestsPerSecond!: number | 'none';
}

export class SiteDto {
  @ApiProperty() id!: string;
  @ApiProperty() origin!: string;
  @ApiProperty({ description: 'The operator named it, so it may be on a private network.' }) isAllowed!: boolean;
  @ApiProperty({ description: 'Those in force, in each process.' }) limits!: LimitsInForceDto;
  @ApiProperty({ description: 'Those that the operator has set.' }) ownLimits!: SiteLimitsDto;
  @ApiProperty() createdAt!: Date;
}

export function siteDto(site: Site): SiteDto {
  const { concurrency, requestsPerSecond } = limitsInForce(site);
  const limits: LimitsInForceDto = { concurrency, requestsPerSecond: requestsPerSecond ?? 'none' };
  return { ...site, limits, ownLimits: siteLimitsDto(site.limits ?? {}) };
}

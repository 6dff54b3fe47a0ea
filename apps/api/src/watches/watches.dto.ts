import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import type { JsonObject } from '#recipes';
import { CHANGE_KINDS, type ChangeKind, type RowCondition, RUN_OUTCOMES, type RunReport } from '#services/domain/watch';
import { type Format, FORMATS } from '#services/domain/webhook';
import type { ShownWatch } from '#services/watches/shown-watch';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { withNextStep } from '../http/next-step.js';
import { FailureDto } from '../jobs/jobs.dto.js';
import { DeliveryProblemDto, deliveryProblemDto } from '../webhooks/webhooks.dto.js';
import { CONDITION } from './watch-orders.dto.js';

export class WatchRunDto {
  @ApiProperty({ format: 'date-time' }) at!: string;
  @ApiProperty({ enum: RUN_OUTCOMES, description: '`filtered`: rows changed, but none that is to be sent.' })
  outcome!: (typeof RUN_OUTCOMES)[number];
  @ApiProperty() durationMs!: number;
  @ApiPropertyOptional({ description: 'Of the tool.' }) version?: number;
  @ApiPropertyOptional() rowCount?: number;
  @ApiPropertyOptional({ type: [String], description: 'Given or inferred. Empty for the whole row.' }) key?: string[];
  @ApiPropertyOptional({ type: [String], description: 'Duplicate or missing keys, among others.' }) warnings?: string[];
  @ApiPropertyOptional() error?: FailureDto;
}

export class WatchDto {
  @ApiProperty() id!: string;
  @ApiPropertyOptional() name?: string;
  @ApiProperty() tool!: string;
  @ApiProperty({ description: "Its owner's id." }) user!: string;
  @ApiProperty({ description: 'It has run with a personal login, so others see only its outline.' })
  isPrivate!: boolean;
  @ApiPropertyOptional({ description: 'The app that owns it.' }) client?: string;
  @ApiProperty({ enum: ['active', 'failing', 'paused'] }) status!: 'active' | 'failing' | 'paused';
  @ApiPropertyOptional({ enum: ['request', 'receiver'], description: '`receiver`: it answered 410.' })
  pausedBy?: 'request' | 'receiver';
  @ApiPropertyOptional({ description: 'Its tool or login is deleted or switched off, so it cannot run.' })
  obstacle?: FailureDto;
  @ApiPropertyOptional() every?: string;
  @ApiPropertyOptional() cron?: string;
  @ApiPropertyOptional() timeZone?: string;
  @ApiPropertyOptional({ description: "Of a chat's address, only the origin." }) webhook?: string;
  @ApiPropertyOptional({ enum: FORMATS }) format?: Format;
  @ApiPropertyOptional({ description: 'Its receiver is not taking its events, so it is `failing`.' })
  deliveryProblem?: DeliveryProblemDto;
  @ApiProperty() hasFeed!: boolean;
  @ApiPropertyOptional({ description: 'Given once, in the answer to `feed: true`.' }) feedUrl?: string;
  @ApiProperty(ANY_OBJECT) input!: JsonObject;
  @ApiPropertyOptional() login?: string;
  @ApiPropertyOptional() limit?: number;
  @ApiProperty({ type: [String], description: 'Empty when it is inferred.' }) key!: string[];
  @ApiProperty({ type: [String] }) ignore!: string[];
  @ApiProperty({ type: 'array', items: CONDITION }) where!: RowCondition[];
  @ApiPropertyOptional() crossing?: boolean;
  @ApiProperty({ enum: CHANGE_KINDS, isArray: true }) only!: ChangeKind[];
  @ApiProperty() failAfter!: number;
  @ApiProperty({ description: 'Failed runs in a row.' }) failures!: number;
  @ApiProperty() pendingDeliveries!: number;
  @ApiPropertyOptional() lastRun?: WatchRunDto;
  @ApiPropertyOptional() nextRunAt?: Date;
  @ApiPropertyOptional({ description: 'When it last sent a change.' }) changedAt?: Date;
  @ApiProperty() createdAt!: Date;
}

export class CreatedWatchDto extends WatchDto {
  @ApiProperty({ description: 'Signs its events. It is not shown again.' }) secret!: string;
}

export function watchRunDto({ error, ...run }: RunReport, tool: string): WatchRunDto {
  return { ...run, error: error && withNextStep(error, tool) };
}

export function watchDto(watch: ShownWatch): WatchDto {
  const { id, tool, pausedBy, obstacle, webhook, failures, pendingDeliveries, lastRun, nextRunAt, createdAt } = watch;
  return {
    id,
    name: watch.name ?? undefined,
    tool,
    user: watch.userId,
    isPrivate: watch.isPrivate,
    client: watch.clientId ?? undefined,
    status: pausedBy ? 'paused' : watch.isFailing || obstacle || watch.deliveryProblem ? 'failing' : 'active',
    pausedBy: pausedBy ?? undefined,
    obstacle: obstacle && withNextStep(obstacle, tool),
    ...watch.timing,
    webhook,
    format: watch.format,
    deliveryProblem: deliveryProblemDto(watch.deliveryProblem),
    hasFeed: watch.feedHash !== null,
    feedUrl: watch.feedUrl,
    ...watch.settings,
    failures,
    pendingDeliveries,
    lastRun: lastRun && watchRunDto(lastRun, tool),
    nextRunAt,
    changedAt: watch.changedAt ?? undefined,
    createdAt,
  };
}

import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsInt, IsOptional, IsString, Max, Min } from 'class-validator';
import type { JsonObject } from '#recipes';
import {
  DELIVERY_STATUSES,
  type DeliveryProblem,
  type DeliveryStatus,
  EVENT_TYPES,
  type EventType,
  type Format,
  FORMATS,
} from '#services/domain/webhook';
import type { NoticeWebhook } from '#services/webhooks/webhooks.service';
import { ANY_OBJECT, PageQuery } from '../http/listing.dto.js';

const DAY_SECONDS = 86_400;

export const FORMAT = {
  enum: FORMATS,
  description:
    '`webhook` is signed JSON, and the others are readable messages. Without it, a mail address and the addresses ' +
    'of slack.com, discord.com and ntfy.sh are recognized.',
};

export class SetWebhookDto {
  @ApiProperty({ description: 'Where notices go: a URL, or a mail address.' })
  @IsString()
  url!: string;

  @ApiPropertyOptional(FORMAT)
  @IsOptional()
  @IsIn(FORMATS)
  format?: Format;
}

export class RotateSecretDto {
  @ApiPropertyOptional({
    type: 'integer',
    minimum: 0,
    maximum: 7 * DAY_SECONDS,
    default: DAY_SECONDS,
    description: 'How long the old secret still signs, beside the new one.',
  })
  @Max(7 * DAY_SECONDS)
  @Min(0)
  @IsInt()
  overlapSeconds: number = DAY_SECONDS;
}

export class DeliveriesQuery extends PageQuery {
  @ApiPropertyOptional({ enum: DELIVERY_STATUSES })
  @IsOptional()
  @IsIn(DELIVERY_STATUSES)
  status?: DeliveryStatus;
}

export class DeliveryProblemDto {
  @ApiProperty({ format: 'date-time', description: 'The first of the failed attempts.' }) since!: string;
  @ApiProperty({ description: 'Failed attempts in a row.' }) failures!: number;
  @ApiProperty({ description: 'Of the latest.' }) error!: string;
  @ApiProperty() next!: string;
}

export class WebhookDto {
  @ApiProperty({ description: "Of a chat's address, only the origin." }) url!: string;
  @ApiProperty({ enum: FORMATS }) format!: Format;
  @ApiPropertyOptional({ description: 'The receiver is not taking notices.' }) deliveryProblem?: DeliveryProblemDto;
  @ApiProperty({ description: 'The receiver has answered 410. Notices wait until it is set again.' }) isGone!: boolean;
  @ApiProperty() pendingDeliveries!: number;
  @ApiPropertyOptional({ description: 'Given once, when the webhook is first set.' }) secret?: string;
}

export class SecretDto {
  @ApiProperty({ description: 'It is not shown again.' }) secret!: string;
  @ApiPropertyOptional({ format: 'date-time', description: 'When the old secret stops signing.' })
  previousUntil?: string;
}

class AttemptDto {
  @ApiProperty({ format: 'date-time' }) at!: string;
  @ApiProperty() durationMs!: number;
  @ApiPropertyOptional({ description: "The receiver's HTTP status, if it answered." }) status?: number;
  @ApiPropertyOptional({ description: 'Absent when the receiver took the event.' }) error?: string;
}

export class DeliveryDto {
  @ApiProperty({ description: 'The `webhook-id` of every attempt.' }) id!: string;
  @ApiProperty({ enum: EVENT_TYPES }) type!: EventType;
  @ApiPropertyOptional({ description: 'Counts events from 1. A test has none.' }) sequence?: number;
  @ApiProperty({ enum: DELIVERY_STATUSES }) status!: DeliveryStatus;
  @ApiProperty({ type: [AttemptDto] }) attempts!: AttemptDto[];
  @ApiProperty({ description: 'When its day of retries began.' }) queuedAt!: Date;
  @ApiPropertyOptional({ description: 'At the earliest: it waits for earlier events.' }) nextAttemptAt?: Date;
  @ApiProperty({ description: 'When the event happened.' }) timestamp!: Date;
}

export class DeliveryDetailDto extends DeliveryDto {
  @ApiPropertyOptional(ANY_OBJECT) data?: JsonObject;
}

export class ReceiverDto {
  @ApiProperty() id!: string;
  @ApiProperty({ description: 'Or a `mailto:` address.' }) origin!: string;
  @ApiProperty() createdAt!: Date;
}

export function deliveryProblemDto(problem?: DeliveryProblem): DeliveryProblemDto | undefined {
  const next = 'Mend the receiver, or give another address or format. Each event is tried again for a day.';
  return problem && { ...problem, next };
}

export function webhookDto(webhook: NoticeWebhook): WebhookDto {
  return { ...webhook, deliveryProblem: deliveryProblemDto(webhook.deliveryProblem) };
}

import { Column, CreateDateColumn, Entity, ForeignKey, Generated, Index, PrimaryColumn, Unique } from 'typeorm';
import type { Attempt, DeliveryProblem, DeliveryStatus, EventType } from '../../domain/webhook.js';
import { jsonText } from '../columns.js';
import { WatchEntity } from './watch.entity.js';

/** A queue of events with its receiver. A watch's or a person's has their id, and the operator may have one more. */
@Entity('webhooks')
@Unique('webhooks_watch_id_key', ['watchId'])
export class WebhookEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('uuid', { name: 'watch_id', nullable: true })
  @ForeignKey(() => WatchEntity, { name: 'webhooks_watch_id_fkey', onDelete: 'CASCADE' })
  watchId!: string | null;

  @Column('uuid', { name: 'user_id', nullable: true })
  userId!: string | null;

  /** An envelope of the `Cipher` with a `Target`. Many receivers' addresses hold a token. */
  @Column('bytea')
  target!: Buffer;

  /** The receiver has answered 410. */
  @Column('boolean', { name: 'is_gone', default: false })
  isGone!: boolean;

  @Column(jsonText({ nullable: true }))
  problem!: DeliveryProblem | null;

  /** Of its latest event. */
  @Column('integer', { default: 0 })
  sequence!: number;
}

/** An event, and how its delivery stands. */
@Entity('webhook_events')
@Index('webhook_events_webhook_id_position_idx', ['webhookId', 'position'])
@Index('webhook_events_pending_idx', ['webhookId', 'position'], { where: `status = 'pending'` })
export class EventEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('bigint')
  @Generated('increment')
  position!: string;

  @Column('uuid', { name: 'webhook_id' })
  @ForeignKey(() => WebhookEntity, { name: 'webhook_events_webhook_id_fkey', onDelete: 'CASCADE' })
  webhookId!: string;

  /** Counts a webhook's events from 1, without gaps. A test has none. */
  @Column('integer', { nullable: true })
  sequence!: number | null;

  @Column('text')
  type!: EventType;

  /** An envelope of the `Cipher`. */
  @Column('bytea', { select: false })
  data!: Buffer;

  @Column('text')
  status!: DeliveryStatus;

  @Column(jsonText())
  attempts!: Attempt[];

  /** When its day of retries began. */
  @Column('timestamptz', { name: 'queued_at' })
  queuedAt!: Date;

  @Column('timestamptz', { name: 'next_attempt_at', nullable: true })
  nextAttemptAt!: Date | null;

  @Column('timestamptz', { name: 'created_at' })
  createdAt!: Date;
}

/** An origin or a mail address that an admin has named, and that is therefore open to everybody's events. */
@Entity('receivers')
@Unique('receivers_origin_key', ['origin'])
export class ReceiverEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text')
  origin!: string;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

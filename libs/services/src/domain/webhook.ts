import type { JsonObject } from '#recipes';

/** The operator's webhook. Every other has its watch's or its person's id. */
export const OPERATOR_WEBHOOK = '00000000-0000-0000-0000-000000000000';

const NOTICE_TYPES = ['tool.degraded', 'tool.healed', 'approval.pending', 'client.requested', 'job.waiting'] as const;
export type NoticeType = (typeof NOTICE_TYPES)[number];

const WATCH_EVENT_TYPES = ['watch.changed', 'watch.failing', 'watch.recovered'] as const;

export const EVENT_TYPES = [...WATCH_EVENT_TYPES, ...NOTICE_TYPES, 'webhook.test'] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** An event is `unsent` when there was no address to send it to. */
export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed', 'unsent'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** `webhook` is signed JSON for a program. The others are messages for people. */
export const FORMATS = ['webhook', 'slack', 'teams', 'discord', 'ntfy', 'mail'] as const;
export type Format = (typeof FORMATS)[number];

export interface Address {
  /** A `mailto:` for mail. */
  url: string;
  format: Format;
}

/** A watch that is only polled has no address. */
export interface Target extends Partial<Address> {
  secret: string;
  /** Replaced secrets, which sign too until their time. */
  retired: { secret: string; until: string }[];
}

export interface Webhook extends Target {
  id: string;
  watchId: string | null;
  userId: string | null;
  isGone: boolean;
  problem: DeliveryProblem | null;
}

/** The receiver has taken nothing since it last failed. */
export interface DeliveryProblem {
  since: string;
  /** Attempts in a row. */
  failures: number;
  /** Of the latest. */
  error: string;
}

export interface NewEvent {
  type: EventType;
  data: JsonObject;
}

export interface WebhookEvent extends NewEvent {
  id: string;
  timestamp: Date;
}

/** A receiver's answer is not kept: it may echo rows. */
export interface Attempt {
  at: string;
  durationMs: number;
  /** The receiver's HTTP status, if it answered. */
  status?: number;
  /** Absent when the receiver took the event. */
  error?: string;
}

export interface Delivery {
  /** The `webhook-id` of every attempt. */
  id: string;
  type: EventType;
  sequence?: number;
  status: DeliveryStatus;
  attempts: Attempt[];
  queuedAt: Date;
  nextAttemptAt?: Date;
  timestamp: Date;
}

export function hasAddress(webhook: Webhook | undefined): webhook is Webhook & Address {
  return Boolean(webhook?.url);
}

import type { JsonObject } from '#recipes';

/** The operator's webhook. Every other has its watch's id. */
export const OPERATOR_WEBHOOK = '00000000-0000-0000-0000-000000000000';

export const NOTICE_TYPES = [
  'tool.degraded',
  'tool.healed',
  'approval.pending',
  'client.requested',
  'job.waiting',
] as const;
export type NoticeType = (typeof NOTICE_TYPES)[number];

export const WATCH_EVENT_TYPES = ['watch.changed', 'watch.failing', 'watch.recovered'] as const;

export const EVENT_TYPES = [...WATCH_EVENT_TYPES, ...NOTICE_TYPES, 'webhook.test'] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** An event is `unsent` when there was no address to send it to. */
export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed', 'unsent'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export interface Target {
  /** A watch that is only polled has none. */
  url?: string;
  secret: string;
  /** Replaced secrets, which sign too until their time. */
  retired: { secret: string; until: string }[];
}

export interface Webhook extends Target {
  id: string;
  isGone: boolean;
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

/** What the audit log may hold of a webhook's address: the rest of it can be a secret. */
export function originOf(url?: string): string | null {
  return url ? new URL(url).origin : null;
}

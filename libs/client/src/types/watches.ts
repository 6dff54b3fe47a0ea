import type { Fault, JsonObject, PageQuery, Row, Time } from './common.js';
import type { Owned } from './people.js';

export type ChangeKind = 'created' | 'updated' | 'deleted';

export interface RowCondition {
  field: string;
  is: 'equal' | 'different' | 'containing' | 'below' | 'at_most' | 'above' | 'at_least' | 'filled';
  value?: string | number | boolean;
  ignoreCase?: boolean;
}

/** `webhook` is signed JSON for a program. The others are messages for people. */
export type ReceiverFormat = 'webhook' | 'slack' | 'teams' | 'discord' | 'ntfy' | 'mail';

/** The receiver has taken nothing since it last failed. */
export interface DeliveryProblem {
  since: Time;
  /** Attempts in a row. */
  failures: number;
  error: string;
  next: string;
}

/** An empty value (`""`, `[]`, a limit of 0) clears a setting. */
export interface WatchSettings {
  name?: string;
  input?: object;
  login?: string;
  /** Such as `30s`, `15m`, `6h` or `1d`. */
  every?: string;
  cron?: string;
  timeZone?: string;
  /** A URL or a mail address. Of a chat's, only the origin is given back. */
  webhook?: string;
  /** Without it, a mail address and the addresses of slack.com, discord.com and ntfy.sh are recognized. */
  format?: ReceiverFormat;
  /** `true` answers with a new `feedUrl`, and `false` revokes it. */
  feed?: boolean;
  key?: string | string[];
  ignore?: string[];
  where?: RowCondition[];
  /** A row is sent only as it comes to meet `where`. */
  crossing?: boolean;
  only?: ChangeKind[];
  limit?: number;
  failAfter?: number;
}

export interface WatchRun {
  at: Time;
  outcome: 'baseline' | 'unchanged' | 'changed' | 'filtered' | 'failed';
  durationMs: number;
  version?: number;
  rowCount?: number;
  key?: string[];
  warnings?: string[];
  error?: Fault;
}

export interface Watch extends Owned, Omit<WatchSettings, 'feed'> {
  id: string;
  tool: string;
  status: 'active' | 'failing' | 'paused';
  pausedBy?: 'request' | 'receiver';
  /** Its tool or login is deleted or switched off, so it cannot run. */
  obstacle?: Fault;
  deliveryProblem?: DeliveryProblem;
  hasFeed: boolean;
  /** Given once, in the answer to `feed: true`. */
  feedUrl?: string;
  input: JsonObject;
  /** Empty when it is inferred. */
  key: string[];
  ignore: string[];
  where: RowCondition[];
  only: ChangeKind[];
  failAfter: number;
  failures: number;
  pendingDeliveries: number;
  lastRun?: WatchRun;
  nextRunAt?: Time;
  changedAt?: Time;
  createdAt: Time;
}

export interface ChangesQuery extends PageQuery {
  /** The last `sequence` seen, or 0. With it events come oldest first, without it newest first. */
  after?: number;
}

export interface RowChanges {
  created: Row[];
  updated: { before: Row; after: Row }[];
  deleted: Row[];
}

export type WatchEvent = { id: string; sequence: number; timestamp: Time } & (
  | { type: 'watch.changed'; data: { watch: string; tool: string } & RowChanges }
  | { type: 'watch.failing' | 'watch.recovered'; data: { watch: string; tool: string; error?: Fault } }
);

export type DeliveryStatus = 'pending' | 'delivered' | 'failed' | 'unsent';

export interface Delivery {
  id: string;
  type: string;
  sequence?: number;
  status: DeliveryStatus;
  attempts: { at: Time; durationMs: number; status?: number; error?: string }[];
  queuedAt: Time;
  nextAttemptAt?: Time;
  timestamp: Time;
  /** Not in lists. */
  data?: JsonObject;
}

export interface Webhook {
  url: string;
  format: ReceiverFormat;
  deliveryProblem?: DeliveryProblem;
  isGone: boolean;
  pendingDeliveries: number;
  /** Given once, when the webhook is first set. */
  secret?: string;
}

export interface WebhookSecret {
  secret: string;
  previousUntil?: Time;
}

export interface Receiver {
  id: string;
  origin: string;
  createdAt: Time;
}

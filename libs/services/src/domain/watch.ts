import type { JsonObject, Row } from '#recipes';
import type { Owned } from './policy.js';
import type { Failure } from '../errors.js';

export type Timing = { every: string } | { cron: string; timeZone: string };

/** Somebody asked for the pause, or the receiver answered 410. */
export type PausedBy = 'request' | 'receiver';

export const CHANGE_KINDS = ['created', 'updated', 'deleted'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const RELATIONS = [
  'equal',
  'different',
  'containing',
  'below',
  'at_most',
  'above',
  'at_least',
  'filled',
] as const;

export interface RowCondition {
  field: string;
  is: (typeof RELATIONS)[number];
  value?: string | number | boolean;
  ignoreCase?: boolean;
}

/** What is read, how it is compared, and what is sent. */
export interface WatchSettings {
  input: JsonObject;
  login?: string;
  limit?: number;
  /** Empty when it is to be inferred. */
  key: string[];
  ignore: string[];
  where: RowCondition[];
  /** A row is sent only as it comes to meet `where`. */
  crossing?: boolean;
  only: ChangeKind[];
  /** How many runs in a row must fail before `watch.failing` is sent. */
  failAfter: number;
}

export type Changes = {
  created: Row[];
  updated: { before: Row; after: Row }[];
  deleted: Row[];
};

/** A good result. */
export interface Snapshot {
  rows: Row[];
  /** The tool answers with one record, not with a list. */
  isRecord: boolean;
  /** The type of each field of the tool's output. */
  fields: Record<string, string>;
  /** Names the input, login and limit. Results for different ones are not compared. */
  question: string;
  /** The tool's site. A chain or a module's tool has none. */
  site?: string;
  /** Of a list that was cut short: how many rows it showed. Any further ones were seen earlier. */
  cutAt?: number;
}

export const RUN_OUTCOMES = ['baseline', 'unchanged', 'changed', 'filtered', 'failed'] as const;

export interface RunReport {
  at: string;
  outcome: (typeof RUN_OUTCOMES)[number];
  durationMs: number;
  version?: number;
  rowCount?: number;
  /** The key that was used, given or inferred. Empty when it was the whole row. */
  key?: string[];
  warnings?: string[];
  error?: Failure;
}

/** All that decides when a watch runs. */
export interface WatchSchedule {
  id: string;
  position: string;
  tool: string;
  timing: Timing;
  pausedBy: PausedBy | null;
}

export interface Watch extends WatchSchedule, Owned {
  name: string | null;
  settings: WatchSettings;
  lastRun?: RunReport;
  revision: number;
  failures: number;
  isFailing: boolean;
  feedHash: string | null;
  changedAt: Date | null;
  createdAt: Date;
}

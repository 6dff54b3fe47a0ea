import type { Json, JsonObject } from '#recipes';
import type { Failure } from '../errors.js';

export const MAX_BATCH_INPUTS = 10_000;
export const MAX_BATCH_CONCURRENCY = 64;
/** Of one batch's results, as JSON. */
export const MAX_BATCH_BYTES = 1e9;
/** Of one app or user. */
export const MAX_OPEN_BATCHES = 20;
/** From its start, or from its last retry. */
export const BATCH_LIMIT_DAYS = 7;

export interface BatchOptions {
  limit?: number;
  fields?: string[];
  login?: string;
  /** Inputs that run at once, at most. The site's limits hold whatever it is. */
  concurrency?: number;
}

/** The names that a table of its results has. */
export interface BatchColumns {
  inputs: string[];
  fields: string[];
}

export interface BatchSettings extends BatchOptions {
  columns: BatchColumns;
}

/** `hasMore`: the batch's `limit` left rows out. */
export type Outcome = { result: Json; hasMore?: true } | { error: Failure };

export interface Entry {
  /** Its place among the inputs, from 0. */
  index: number;
  input: JsonObject;
}

export interface BatchProgress {
  total: number;
  succeeded: number;
  failed: number;
}

/** The workflow's part in a pause: it waits, and counts how often the same input has asked for one. */
export interface Pause {
  waitMs: number;
  /** The first input that was put off, if that may be its own doing. */
  index?: number;
}

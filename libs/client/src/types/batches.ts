import type { Fault, JsonObject, Listing, PageQuery, Row, Time } from './common.js';
import type { Call, RunStatus } from './tools.js';

/** `limit`, `fields` and `login` hold for every input. */
export interface BatchOrder extends Pick<Call, 'limit' | 'fields' | 'login'> {
  inputs: object[];
  /** Inputs that run at once, within the site's limits. */
  concurrency?: number;
}

export interface BatchProgress {
  total: number;
  succeeded: number;
  failed: number;
}

export interface ResultsQuery extends PageQuery {
  status?: RunStatus;
}

/** It has either a `result` or an `error`. */
export interface BatchItem {
  /** With `status`: its place among the inputs, from 0. */
  index?: number;
  input: JsonObject;
  result?: Row | Row[];
  /** `limit` left rows out. */
  hasMore?: boolean;
  error?: Fault;
}

export interface BatchResults extends Listing<BatchItem> {
  tool: string;
  columns: { inputs: string[]; fields: string[] };
  /** Inputs that have no result yet. The items end before the first of them. */
  pending: number;
  keptUntil?: Time;
}

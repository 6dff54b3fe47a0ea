import type { JsonObject, Page, Row, Strategy, ToolDefinition } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { Access, Exchange, NetworkPolicy, Session } from '../net/types.js';
import type { StepListener } from './trace.js';

export type { Limits } from '../net/limits.js';
export type { Access };

export interface RunOptions extends Access {
  input: JsonObject;
  /** Stops once there are this many rows. */
  limit?: number;
  /** The fields that are needed: an `each` step that adds none of them is skipped. */
  fields?: string[];
  /** Stops quietly after this many pages of a top-level step, with `hasMore`. */
  maxPages?: number;
  record?: boolean;
  /** Used instead of a fresh tab, and left open. */
  tab?: Tab;
  onStep?: StepListener;
}

export interface RunResult {
  rows: Row[];
  hasMore: boolean;
  sawEmptyState: boolean;
  pagesWithRows: number;
  /** The site stated how many rows there are, and as many were read. */
  hasMetTotal: boolean;
  requests: number;
  /** With `record`: every page of the last top-level `http` or `read` step. */
  pages: Page[];
  /** With `record`. */
  exchanges: Exchange[];
}

export interface CallOptions {
  network: NetworkPolicy;
  session?: Session;
  signal: AbortSignal;
  /** `signal` fires at the caller's own time limit and when the call fails, so the call needs no signal of its own. */
  hasDeadline?: boolean;
  limit?: number;
  fields?: string[];
  series?: Access['series'];
  onStep?: StepListener;
  /** Whether the browser may answer when the recipe fails. True by default. */
  fallback?: boolean;
  /** Awaited between a recipe's failure and the browser's try. With false, that failure is the call's. */
  beforeFallback?(reason: string): Promise<boolean>;
}

export interface CallResult {
  result: Row[] | Row;
  meta: { strategy: Strategy; requests: number; hasMore?: boolean; fallbackReason?: string };
}

export interface LoadedTool {
  definition: ToolDefinition;
  call(input: unknown, options: CallOptions): Promise<CallResult>;
}

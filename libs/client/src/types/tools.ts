import type { Approval } from './access.js';
import type {
  Authority,
  Chain,
  ChainDefinition,
  ChainStep,
  Fault,
  FieldType,
  Json,
  JsonObject,
  PageQuery,
  Recipe,
  Row,
  StepChange,
  Strategy,
  Time,
  ToolDefinition,
} from './common.js';
import type { Owned } from './people.js';
import type { Job, Report } from './jobs.js';

export type Health = 'healthy' | 'unverified' | 'healing' | 'degraded';

export interface InputSchema {
  type?: string;
  properties?: Record<string, JsonObject>;
  required?: string[];
}

export interface Tool {
  name: string;
  droplet: string;
  title: string;
  summary: string;
  authority: Authority;
  isDestructive: boolean;
  needsApproval: boolean;
  version: number;
  health: Health;
  isPinned: boolean;
  /** Its own switch. It can be called while this and its droplet's are on. */
  enabled: boolean;
  isDropletEnabled: boolean;
  /** A module's tool has none. */
  strategy?: Strategy | 'chain';
  inputSchema: InputSchema;
  outputSchema?: JsonObject;
}

export interface ToolDetails extends Tool {
  site?: string;
  login?: string;
  cacheSeconds?: number;
  origins?: string[];
  recipe?: Recipe;
  fallback?: Recipe;
  /** A chain has these steps in place of a recipe. */
  chain?: ChainStep[];
}

export interface ChainOrder extends Chain {
  name: string;
  /** By default that of its first tool. */
  droplet?: string;
  /** Makes it the next version of the chain of that name. */
  replace?: boolean;
}

export interface Call {
  input?: object;
  limit?: number;
  fields?: string[];
  login?: string;
  /** Seconds from the call's start after which it waits for no heal. */
  wait?: number;
  /** Accepts a cached answer up to this many seconds old. 0 always asks the site. */
  maxAge?: number;
  /** Makes a write safe to repeat. */
  idempotencyKey?: string;
}

export interface CallMeta {
  strategy?: Strategy | 'chain';
  /** Of a chain. `unmatched` counts the rows for which a step had nothing. */
  parts?: { tool: string; version: number; calls: number; unmatched: number }[];
  version: number;
  durationMs: number;
  requests?: number;
  hasMore?: boolean;
  fallbackReason?: string;
  cached?: boolean;
  /** The call joined the same read in flight. */
  shared?: boolean;
  /** With either: when the call began that fetched the answer. */
  fetchedAt?: Time;
  ageMs?: number;
  /** Why nothing was sent, or why the result is withheld. */
  notice?: string;
  heal?: {
    status: 'running' | 'pinned' | 'backing_off' | 'healed' | 'not_needed';
    job?: string;
    failedVersion?: number;
    waitedMs?: number;
  };
}

/** A module's tool may give any JSON. */
export interface CallAnswer<Result = Row | Row[]> {
  result: Result;
  meta: CallMeta;
}

/** The call needs approval, and has not run. */
export interface HeldCall {
  approval: Approval;
}

export interface HealthReport {
  tool: string;
  version: number;
  health: Health;
  isPinned: boolean;
  problem?: Fault;
  degradedAt?: Time;
  nextHealAt?: Time;
  lastHeal?: Job;
  lastTest?: Job;
  workflowsUrl?: string;
}

export interface Comparison {
  from: number;
  to: number;
  steps: StepChange[];
  fallbackSteps: StepChange[];
  properties: { property: string; before?: Json; after?: Json }[];
}

export interface Version {
  version: number;
  isActive: boolean;
  reason: 'build' | 'import' | 'heal' | 'correction' | 'summary' | 'field' | 'rollback' | 'chain';
  note?: string;
  job?: string;
  evidence?: Partial<Report>;
  /** From the version before. */
  diff?: Comparison;
  strategy: Strategy | 'chain';
  /** A chain has none. */
  recipe?: Recipe;
  createdAt: Time;
}

export interface VersionDetails extends Version {
  login?: string;
  tool: ToolDefinition | ChainDefinition;
}

export interface RollBack {
  /** By default the one before the version in use. */
  version?: number;
  /** True by default. */
  pin?: boolean;
  /** Although watches need a field or an input that the version lacks. */
  force?: boolean;
  note?: string;
}

export interface NewField {
  name: string;
  type?: FieldType;
  url?: string;
  /** A few rows of the first example's result, each with the new field. Otherwise that is found by its name. */
  sample?: Row[];
  /** Although the build undoes an edit of the recipe. */
  force?: boolean;
}

export type RunStatus = 'succeeded' | 'failed';

export interface RunsQuery extends PageQuery {
  status?: RunStatus;
  requestId?: string;
  tool?: string;
}

export interface RunStep {
  version: number;
  index: number;
  ops: string[];
  durationMs: number;
  requests: number;
  rows: number;
  hasFailed?: boolean;
  isFallback?: boolean;
  isCheck?: boolean;
}

export interface Run extends Owned {
  id: string;
  tool: string;
  version: number;
  status: RunStatus;
  via: 'rest' | 'mcp' | 'watch' | 'batch';
  /** Of the request that ran it. */
  requestId?: string;
  strategy?: Strategy | 'chain';
  rowCount?: number;
  error?: Fault;
  steps: RunStep[];
  durationMs: number;
  startedAt: Time;
}

/** The tool has not worked since. */
export interface ToolFailure {
  tool: string;
  during: 'call' | 'test';
  at: Time;
  error: Fault;
}

export type Period = 'hour' | 'day' | 'week' | 'month';

export interface Figures {
  calls: number;
  errors: number;
  p50Ms?: number;
  p95Ms?: number;
}

export interface Statistics extends Figures {
  stepMs: number;
  /** Oldest first, without gaps. */
  steps: (Figures & { at: Time })[];
}

import type { Remedy } from '#recipes';

export type {
  Authority,
  Chain,
  ChainDefinition,
  ChainFile,
  ChainStep,
  Correction,
  Json,
  JsonObject,
  Reading,
  ProposedReader,
  Recipe,
  Remedy,
  RemedyAction,
  Row,
  Step,
  StepChange,
  Strategy,
  ToolDefinition,
  ToolFile,
} from '#recipes';

/** ISO 8601, in UTC. */
export type Time = string;

export interface Listing<Item> {
  items: Item[];
  /** The `cursor` of the next page, if there is one. */
  next?: string;
}

export interface PageQuery {
  /** From 1 to 500; by default 50. */
  limit?: number;
  cursor?: string;
}

export interface WaitQuery {
  /** Seconds, at most 300. */
  wait?: number;
}

export interface Fault {
  /** Stable, for programs. */
  code: string;
  /** The cause, for people. */
  detail: string;
  /** What to do now. A refusal and a failed job have it. */
  remedy?: Remedy;
  /** The same as a sentence that names routes. */
  next?: string;
}

export type FieldType = 'string' | 'number' | 'boolean';

/** What deleting a tool or a login would affect. */
export interface Dependents {
  /** Full names. */
  tools: string[];
  /** Ids, like `apps`. */
  watches: string[];
  /** Those that have called the tool, or were given the login. */
  apps: string[];
  /** How many calls wait for approval. */
  approvals: number;
}

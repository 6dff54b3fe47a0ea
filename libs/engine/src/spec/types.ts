import type {
  Authority,
  Correction,
  Json,
  JsonObject,
  ProposedReader,
  Recipe,
  Row,
  Strategy,
  ToolDefinition,
} from '#recipes';
import type { Inferred, Move } from '../capture/types.js';
import type { Engine } from '../runtime/engine.js';
import type { Exchange, NetworkPolicy, Seen, SessionSource } from '../net/types.js';
import type { Asker, Proposal } from '../questions/types.js';

export const FIELD_TYPES = ['string', 'number', 'boolean'] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

/** What a tool that exists brings to its next version. */
export interface Taught {
  corrections?: Correction[];
  /** The one that is being made. */
  correction?: Correction;
  /** The recipes in use, if they still work. What they read stays as it is, unless a correction speaks against it. */
  former?: Recipe[];
}

/** What a user asks for. */
export interface BuildRequest extends Taught {
  url: string;
  task: string;
  inputs?: JsonObject;
  /** The inputs that a call may leave out. */
  optional?: string[];
  /** A download, whose sample is `{name}`. */
  output?: 'file';
  /** One object asks for a single record. */
  sample?: Row | Row[];
  /** Without a sample: the output's names, or its names and types. */
  fields?: string[] | Record<string, FieldType>;
  /** Settles what a sample of one row in a list leaves to the page. */
  returns?: 'list' | 'record';
  authority?: Authority;
  isDestructive?: boolean;
  /** A Chrome DevTools Recorder export. */
  recording?: unknown;
  /** The requests of a HAR file or a cURL command, without their credentials. One that has no answer has status 0. */
  traffic?: Exchange[];
  /** An app gave the recording or file, so it is no evidence that what it does is a read. */
  isFromApp?: boolean;
  /** A description of the site's API, or its address. */
  openapi?: JsonObject | string;
  reader?: Proposal;
}

/** What it takes to follow a site to another origin. */
export interface Moving {
  /** The tool exists, and nobody watches: it follows to a twin alone, and opens no private origin. */
  isRepair: boolean;
  /** Throws unless the login, if there is one, is for that origin. */
  checkLogin(origin: string): Promise<void>;
  allow(origin: string): Promise<void>;
}

export interface BuildContext {
  engine: Engine;
  network: NetworkPolicy;
  sessions?: SessionSource;
  signal: AbortSignal;
  /** Without one, a question ends the stage with `AnswerNeeded`. */
  asker?: Asker;
  /**
   * Adds values to the session of a login that is the build's own, making one if it has none, and gives its sessions.
   * Gives undefined if the build was given a login, unless that `mayBeGiven`.
   */
  keepInLogin?(values: Record<string, string>, site: string, mayBeGiven: boolean): Promise<SessionSource | undefined>;
  moving?: Moving;
  /** Says in a line what is being done. */
  report(line: string): void;
  /** Is given what the browser shows after each action of a capture, but never a sign-in page. */
  show?(jpeg: Buffer): void;
  /** Is given the example's first rows as far as they are known, each time in place of the last. None is checked. */
  showRows?(rows: Row[]): void;
  /** Is given what each action of a capture led to, also where that was not the way. */
  saw?(seen: Seen): void;
}

/** The compiler's result: plain JSON, so that it can be stored between activities. */
export interface Draft {
  moves?: Move[];
  inferred?: Inferred;
  /** The proposal that it was compiled with. */
  reader?: ProposedReader;
  /** The kinds of request that the capture made, and that validation may make again. */
  knownReads?: string[];
  /** Cheapest strategy first. */
  candidates: ToolDefinition[];
  /** Inputs that the compiler found and did not use, for validation. */
  unusedInputs: JsonObject[];
  /** Inputs on which an earlier draft failed. */
  failedInputs: JsonObject[];
  /** Those of earlier drafts. */
  disputes?: Dispute[];
  /** Inputs whose rows are built unlike the example's. */
  oddInputs?: JsonObject[];
  /** The user has said that rows which the page hides belong to the list. */
  readsHiddenRows?: boolean;
  /** What opening a record was seen to do to it. */
  changeByReading?: string;
  /** Inputs that should match nothing. */
  unmatchedInputs: JsonObject[];
  /** What the compiler gave up on, and why. */
  rejections: Rejection[];
}

/** A row on which a plain recipe and the browser's differ, where the page bears out both. */
export interface Dispute {
  input: JsonObject;
  row: Row;
  /** How often the plain recipe gives it. */
  times: number;
}

export interface Rejection {
  strategy: Strategy;
  reason: string;
  /** The inputs on which it failed; the next compile learns from them. */
  inputs?: JsonObject[];
  dispute?: Dispute;
  /** The rows were read, but not the list's further pages. */
  isUnpaged?: boolean;
  /** The sample was seen, and did not come when it was asked for again. */
  isUnrepeated?: boolean;
  /** In a heal: the next compile explores, and the rejections before this one do not concern it. */
  endsOldWay?: boolean;
}

/** A value of the sample that the site does not show in its row. */
export interface MissingValue {
  /** The row's place in the sample, from 0. */
  row: number;
  field: string;
  value: Json;
  /** What the site shows in its place. */
  nearest?: Json;
}

/** A row that is new has no `before`, and one that is gone has no `after`. */
export interface RowChange {
  before?: Row;
  after?: Row;
}

/** What a correction does to the result for one input. */
export interface ResultChange {
  input: JsonObject;
  /** The first of the `count` rows that change. */
  rows: RowChange[];
  count: number;
  /** The error in which the call used to end. */
  errorBefore?: string;
}

export interface BuildReport {
  /** Without a sample: what was taken for each field and filter. */
  inferred?: string[];
  proved: string[];
  unproved: string[];
  rejections: Rejection[];
  /** The first rows that the example returns. */
  rows: Row[];
  /** Of a correction: each input on which the two versions were compared, the corrected one first. */
  changes?: ResultChange[];
}

export type Verdict =
  | { passed: true; tool: ToolDefinition; report: BuildReport }
  /** `canRetry`: the rejections hold evidence that another compile can use. */
  | {
      passed: false;
      rejections: Rejection[];
      canRetry: boolean;
      explanation: string;
      missing?: MissingValue[];
      outline?: string;
    };

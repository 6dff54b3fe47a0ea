import type { BatchProgress } from './batches.js';
import type {
  Authority,
  Fault,
  FieldType,
  Json,
  JsonObject,
  PageQuery,
  ProposedReader,
  Row,
  Strategy,
  Time,
} from './common.js';
import type { Owned } from './people.js';

export interface BuildOrder {
  /** Where a person would start. */
  url: string;
  task: string;
  droplet?: string;
  name?: string;
  /** With `false`, a `name` that is taken is `needs_confirmation`. Otherwise the operator's build replaces that tool. */
  replace?: boolean;
  authority?: Authority;
  isDestructive?: boolean;
  /** A login's id. */
  login?: string;
  /** One example; its keys become the tool's inputs. */
  inputs?: JsonObject;
  /** The inputs that a call may leave out. Their control then stays as the page offers it. */
  optional?: string[];
  /** A few rows that the example returns. One object asks for a single record. */
  sample?: Row | Row[];
  fields?: string[] | Record<string, FieldType>;
  /** For a download. The sample is then `{name}`, as a browser saves the example's file. */
  output?: 'file';
  /** A Chrome DevTools Recorder export. */
  recording?: unknown;
  /** A HAR file, or its text. */
  har?: unknown;
  curl?: string;
  /** The site's API description, or its URL. */
  openapi?: object | string;
  /** How to read the page, where the compiler cannot tell. */
  reader?: ProposedReader;
}

export type FileKind = 'recording' | 'har' | 'curl';

/** What a build was asked. Of its file, which may hold secrets, there is only the kind. */
export interface BuildRequest extends Omit<BuildOrder, FileKind> {
  file?: FileKind;
}

/** A field that is absent stays as it was. */
export interface BuildChanges extends Partial<BuildOrder> {
  /** Fields of the earlier request to leave out. */
  without?: Exclude<keyof BuildOrder, 'url' | 'task'>[];
}

export type JobKind = 'build' | 'heal' | 'correction' | 'edit' | 'test' | 'sign_in' | 'batch';
export type JobStatus = 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled';
export type JobStage = 'queued' | 'capture' | 'compile' | 'validate' | 'publish' | 'test' | 'sign_in' | 'run';

export interface JobsQuery extends PageQuery {
  status?: JobStatus;
  kind?: JobKind;
  tool?: string;
}

export interface QuestionOption {
  id: string;
  label: string;
  /** While the question is open: what a call with its `input` would give under this option. */
  rows?: Row[];
  /** How many rows there are, if `rows` had to be cut. */
  rowCount?: number;
}

/** One for a code that a site has sent has no kind, evidence or options. */
export interface Question {
  id: string;
  kind?: string;
  text: string;
  evidence?: string;
  /** For a question about how to read a page: one call's input on which the options differ. */
  input?: JsonObject;
  options?: QuestionOption[];
  /** A compact view of the page. Where there is one, a reader may be proposed in place of an answer. */
  outline?: string;
  schema: JsonObject;
  expiresAt: Time;
}

export interface Tokens {
  prompt: number;
  completion: number;
}

export interface AskedQuestion {
  id: string;
  key: string;
  kind: string;
  text: string;
  evidence: string;
  input?: JsonObject;
  options: QuestionOption[];
  isForCaller?: boolean;
  askedAt: Time;
  answer?: string;
  /** With the answer `proposed`. */
  reader?: ProposedReader;
  answeredBy?: 'model' | 'app' | 'operator';
  answeredAt?: Time;
  model?: { name: string; tokens: Tokens; ms: number; passedOn?: string };
}

export interface Rejection {
  strategy: Strategy;
  reason: string;
  inputs?: JsonObject[];
}

/** A row that is new has no `before`, and one that is gone has no `after`. */
export interface RowChange {
  before?: Row;
  after?: Row;
}

/** What a correction does to the result for one input. */
export interface ResultChange {
  input: JsonObject;
  /** The first of the rows that change; none if the result stays as it was. */
  rows: RowChange[];
  /** How many change. */
  count: number;
  /** The error in which the call used to end. All its rows are then new. */
  errorBefore?: string;
}

/** A value of a build's sample that the site does not show in its row. */
export interface MissingValue {
  /** The row's place in the sample, from 0. */
  row: number;
  field: string;
  value: Json;
  /** What the site shows in its place. */
  nearest?: Json;
}

export interface Report {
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

export interface Job extends Owned {
  id: string;
  kind: JobKind;
  status: JobStatus;
  stage: JobStage;
  /** The tool's full name. */
  tool?: string;
  login?: string;
  /** While it is `waiting`. */
  question?: Question;
  questions: AskedQuestion[];
  usage: { questions: number; tokens: Tokens; modelMs: number; waitedMs: number };
  /** The version that it published. */
  version?: number;
  /** The version that a build under a taken name replaces. */
  replaces?: number;
  /** The failed or cancelled build that it goes on from. */
  resumes?: string;
  note?: string;
  workflow?: { id: string; url?: string };
  /** Of a batch. */
  progress?: BatchProgress;
  log: { at: Time; stage: JobStage; text: string }[];
  /** Until a build ends: the first rows that it has found. They may be wrong or incomplete. */
  uncheckedRows?: Report['rows'];
  report?: Report;
  /** `job` is the heal that a failed test started. `signInUrl` comes with `login_required`. */
  error?: Fault & {
    rejections?: Rejection[];
    missing?: MissingValue[];
    signInUrl?: string;
    job?: string;
    outline?: string;
  };
  createdAt: Time;
  endedAt?: Time;
}

export interface Screenshot {
  takenAt: Time;
  /** Base 64. */
  jpeg: string;
}

export interface ModelStatus {
  state: 'off' | 'unreachable' | 'missing' | 'slow' | 'faulty' | 'untested' | 'untrusted' | 'ready';
  /** The state, as a sentence. */
  detail: string;
  /** The command that gets a missing model. */
  command?: string;
  name?: string;
  api?: 'ollama' | 'openai';
  url?: string;
  exam?: { passed: boolean; right: number; of: number; missed?: string; takenAt: Time };
}

import type { BuildReport } from '#engine/spec/types';
import type { AskedQuestion } from '#engine/questions/interview';
import type { Option, QuestionKind } from '#engine/questions/types';
import type { JsonObject, Row } from '#recipes';
import type { Owned } from './policy.js';
import type { BatchProgress } from './batch.js';
import type { Failure } from '../errors.js';
import type { Usage } from './usage.js';
import type { Change } from './version.js';

export const JOB_KINDS = ['build', 'heal', 'correction', 'edit', 'test', 'sign_in', 'batch'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export const JOB_STATUSES = ['running', 'waiting', 'succeeded', 'failed', 'cancelled'] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export const JOB_STAGES = ['queued', 'capture', 'compile', 'validate', 'publish', 'test', 'sign_in', 'run'] as const;
export type JobStage = (typeof JOB_STAGES)[number];

export interface LogLine {
  at: string;
  stage: JobStage;
  text: string;
}

/** A closed question has a kind, evidence and options. One for a code that a site has sent has none of them. */
export interface Question {
  id: string;
  kind?: QuestionKind;
  text: string;
  evidence?: string;
  /** The call whose rows the options show. */
  input?: JsonObject;
  /** The answer is the id of one. The last is `none`. */
  options?: Option[];
  /** A compact view of the page. Where there is one, a reader may be proposed in place of an answer. */
  outline?: string;
  /** The JSON Schema of the answer. */
  schema: JsonObject;
  expiresAt: string;
}

export interface Job extends Owned {
  id: string;
  kind: JobKind;
  status: JobStatus;
  /** The stage that is running, or in which the job ended. */
  stage: JobStage;
  /** The full name of the tool that it is for. */
  tool?: string;
  login?: string;
  mayReplace?: boolean;
  /** Of a build under a name that is taken: the version that it takes, or took, out of use. */
  replaces?: number;
  /** The failed or cancelled build that it goes on from. */
  resumes?: string;
  /** While it is `waiting`. */
  question?: Question;
  /** Its closed questions so far, oldest first. */
  questions: AskedQuestion[];
  usage: Usage;
  change?: Change;
  version?: number;
  /** Shown to the operator alone. */
  workflow?: { id: string; url?: string };
  /** Of a batch. */
  progress?: BatchProgress;
  log: LogLine[];
  /** While a build runs or waits: the first rows that it has found for the example. */
  uncheckedRows?: Row[];
  report?: BuildReport;
  error?: Failure;
  createdAt: Date;
  endedAt?: Date;
}

import type { BuildReport } from '#engine/build/types';
import type { JsonObject } from '#recipes';
import type { Failure } from '../errors.js';

export const JOB_KINDS = ['build', 'sign_in'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export const JOB_STATUSES = ['running', 'waiting', 'succeeded', 'failed', 'cancelled'] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export const JOB_STAGES = ['queued', 'capture', 'compile', 'validate', 'publish', 'sign_in'] as const;
export type JobStage = (typeof JOB_STAGES)[number];

export interface LogLine {
  at: string;
  stage: JobStage;
  text: string;
}

export interface Question {
  id: string;
  text: string;
  /** The JSON Schema of the answer. */
  schema: JsonObject;
  expiresAt: string;
}

export interface Job {
  id: string;
  kind: JobKind;
  status: JobStatus;
  /** The stage that is running, or in which the job ended. */
  stage: JobStage;
  clientId: string | null;
  /** The full name of the tool that it builds. */
  tool?: string;
  login?: string;
  /** While it is `waiting`. */
  question?: Question;
  version?: number;
  log: LogLine[];
  report?: BuildReport;
  error?: Failure;
  createdAt: Date;
  endedAt?: Date;
}

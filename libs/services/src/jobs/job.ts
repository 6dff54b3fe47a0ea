import type { BuildReport } from '#engine/build/types';
import type { Failure } from '../errors.js';

export const JOB_STATUSES = ['running', 'succeeded', 'failed', 'cancelled'] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export const JOB_STAGES = ['queued', 'capture', 'compile', 'validate', 'publish'] as const;
export type JobStage = (typeof JOB_STAGES)[number];

export interface LogLine {
  at: string;
  stage: JobStage;
  text: string;
}

export interface Job {
  id: string;
  status: JobStatus;
  /** The stage that is running, or in which the job ended. */
  stage: JobStage;
  clientId: string | null;
  /** The full name of the tool that it builds. */
  tool: string;
  version?: number;
  log: LogLine[];
  report?: BuildReport;
  error?: Failure;
  createdAt: Date;
  endedAt?: Date;
}

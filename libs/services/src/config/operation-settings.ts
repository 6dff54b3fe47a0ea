import { z } from 'zod';
import { wholeNumber } from './whole-number.js';

const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'debug', 'trace'] as const;
const MAX_DAYS = 36_500;

const days = z
  .string()
  .refine(
    (text) => text === 'forever' || wholeNumber(1, MAX_DAYS).safeParse(text).success,
    `must be a number from 1 to ${MAX_DAYS}, or "forever"`,
  )
  .transform((text) => (text === 'forever' ? Infinity : Number(text)));

export const operationVariables = {
  TOOLDROP_LOG_LEVEL: z
    .enum(LOG_LEVELS, { error: `must be one of ${LOG_LEVELS.join(', ')}` })
    .default('info')
    .describe('Lines of this level and above are logged.'),
  TOOLDROP_SLOW_CALL_MS: wholeNumber(1, 3_600_000)
    .default(5000)
    .describe('A call that takes this long is logged although it succeeded.'),
  TOOLDROP_METRICS_KEY: z
    .string()
    .regex(/^[\x21-\x7e]{16,}$/, 'must be at least 16 characters of visible ASCII without spaces')
    .optional()
    .describe('This key, of at least 16 characters, opens the metrics and nothing else.'),
  TOOLDROP_WORKER_PORT: wholeNumber(1, 65_535)
    .optional()
    .describe('A worker serves its health and metrics on this port.'),
  TOOLDROP_DRAIN_SECONDS: wholeNumber(0, 300)
    .default(0)
    .describe('A stopping API reports that it is not ready, and goes on serving for this long.'),
  TOOLDROP_SHUTDOWN_SECONDS: wholeNumber(0, 600).default(20).describe('After that, work under way may take this long.'),
  TOOLDROP_KEEP_RUNS_DAYS: days.default(30).describe('Runs are kept this long.'),
  TOOLDROP_KEEP_RUNS_COUNT: wholeNumber(1, 1e15).default(10_000_000).describe('At most this many runs are kept.'),
  TOOLDROP_KEEP_CAPTURES_DAYS: days
    .default(1)
    .describe('The request, capture and pictures of a job that published nothing are kept this long.'),
  TOOLDROP_KEEP_PUBLISHED_CAPTURES_DAYS: days
    .default(30)
    .describe('The capture and pictures behind a version are kept this long.'),
  TOOLDROP_KEEP_JOBS_DAYS: days
    .default(30)
    .describe("Jobs are kept this long. Those behind a version, and a tool's last heal and test, stay."),
  TOOLDROP_KEEP_BATCHES_DAYS: days
    .default(7)
    .describe("A batch's inputs and results are kept this long, but no longer than its job."),
  TOOLDROP_KEEP_APPROVALS_DAYS: days
    .default(30)
    .describe('Approvals are kept this long, and one with an idempotency key for at least 30 days.'),
  TOOLDROP_KEEP_EVENTS_DAYS: days
    .default(30)
    .describe('Events are kept this long, and an undelivered one for at least 30 days.'),
  TOOLDROP_KEEP_EVENTS_COUNT: wholeNumber(1, 1e9)
    .default(10_000)
    .describe('At most this many events are kept for each watch or webhook.'),
  TOOLDROP_KEEP_AUDIT_DAYS: days.default(Infinity).describe('Entries of the audit log are kept this long.'),
};

/** `Infinity` days keeps for ever. */
export interface RetentionSettings {
  runDays: number;
  runCount: number;
  captureDays: number;
  publishedCaptureDays: number;
  jobDays: number;
  /** A batch's inputs and results, which do not outlast its job. */
  batchDays: number;
  approvalDays: number;
  eventDays: number;
  /** For each webhook. */
  eventCount: number;
  auditDays: number;
}

export interface OperationSettings {
  logLevel: (typeof LOG_LEVELS)[number];
  /** A call that takes as long is logged although it succeeded. */
  slowCallMs: number;
  /** Opens the metrics, and nothing else. */
  metricsKey?: string;
  /** Where a worker serves its health and metrics. */
  workerPort?: number;
  /** How long a stopping API goes on serving while it reports that it is not ready. */
  drainMs: number;
  /** How long the work under way may take after that. */
  shutdownMs: number;
  retention: RetentionSettings;
}

export function operationSettingsOf(variables: z.infer<z.ZodObject<typeof operationVariables>>): OperationSettings {
  return {
    logLevel: variables.TOOLDROP_LOG_LEVEL,
    slowCallMs: variables.TOOLDROP_SLOW_CALL_MS,
    metricsKey: variables.TOOLDROP_METRICS_KEY,
    workerPort: variables.TOOLDROP_WORKER_PORT,
    drainMs: variables.TOOLDROP_DRAIN_SECONDS * 1000,
    shutdownMs: variables.TOOLDROP_SHUTDOWN_SECONDS * 1000,
    retention: {
      runDays: variables.TOOLDROP_KEEP_RUNS_DAYS,
      runCount: variables.TOOLDROP_KEEP_RUNS_COUNT,
      captureDays: variables.TOOLDROP_KEEP_CAPTURES_DAYS,
      publishedCaptureDays: variables.TOOLDROP_KEEP_PUBLISHED_CAPTURES_DAYS,
      jobDays: variables.TOOLDROP_KEEP_JOBS_DAYS,
      batchDays: Math.min(variables.TOOLDROP_KEEP_BATCHES_DAYS, variables.TOOLDROP_KEEP_JOBS_DAYS),
      approvalDays: variables.TOOLDROP_KEEP_APPROVALS_DAYS,
      eventDays: variables.TOOLDROP_KEEP_EVENTS_DAYS,
      eventCount: variables.TOOLDROP_KEEP_EVENTS_COUNT,
      auditDays: variables.TOOLDROP_KEEP_AUDIT_DAYS,
    },
  };
}

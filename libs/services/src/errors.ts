import type { Rejection } from '#engine/spec/types';
import { type FailureCode, ToolError } from '#recipes';
import { isDatabaseOutage } from './database/outage.js';

type ServiceCode =
  | 'invalid_input'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'unknown_tool'
  | 'conflict'
  /** A conflict that the operator can settle by saying `replace` or `force`. */
  | 'needs_confirmation'
  | 'rate_limited'
  /** A module threw, or its process ended. */
  | 'droplet_failed'
  /** A part of toolDrop itself, not the site, cannot be reached. */
  | 'service_unavailable';

export type ErrorCode = FailureCode | ServiceCode | 'internal_error';

const PASSING = new Set<ErrorCode>(['rate_limited', 'overloaded', 'browser_unavailable', 'service_unavailable']);
const USUAL_RETRY_AFTER = 5;

/** An error as callers see it and as it is stored. */
export interface Failure {
  code: ErrorCode;
  detail: string;
  /** Of a build: why each candidate was turned down. */
  rejections?: Rejection[];
  /** The heal that deals with it. */
  job?: string;
  /** Seconds after which another try may succeed. */
  retryAfter?: number;
}

/** No candidate of a build passed validation. */
export class BuildRejected extends ToolError {
  constructor(
    explanation: string,
    readonly rejections: Rejection[],
  ) {
    super('build_failed', explanation);
  }
}

/** A failure of which a job can tell more. */
export class JobError extends ToolError {
  constructor(
    code: FailureCode,
    detail: string,
    readonly job: string,
  ) {
    super(code, detail);
  }
}

/** A refusal whose message is fit for the caller. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';
  declare readonly retryAfter?: number;

  constructor(
    readonly code: ErrorCode,
    detail: string,
    options?: ErrorOptions & { retryAfter?: number },
  ) {
    super(detail, options);
    if (options?.retryAfter !== undefined) this.retryAfter = options.retryAfter;
  }
}

/** The message of any other error may hold queries or paths, so it is for the log alone. */
export function failureOf(error: unknown): Failure {
  if (error instanceof BuildRejected) return { code: error.code, detail: error.message, rejections: error.rejections };
  if (error instanceof JobError) return { code: error.code, detail: error.message, job: error.job };
  if (error instanceof ToolError || error instanceof ServiceError) {
    const { code, message: detail, retryAfter } = error;
    return retryAfter === undefined ? { code, detail } : { code, detail, retryAfter };
  }
  if (isDatabaseOutage(error)) return { code: 'service_unavailable', detail: 'Postgres cannot be reached.' };
  return { code: 'internal_error', detail: "toolDrop failed unexpectedly; the cause is in the server's log." };
}

/** Seconds to wait before another try. Of a refusal that does not know, it is a guess. */
export function retryAfterOf({ code, retryAfter }: Pick<Failure, 'code' | 'retryAfter'>): number | undefined {
  return retryAfter ?? (PASSING.has(code) ? USUAL_RETRY_AFTER : undefined);
}

/** For the log. Printing the error itself would show a failed query's parameters. */
export function traceOf(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

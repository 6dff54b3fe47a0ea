import { LoginNeeded } from '#engine/page/sign-in-wall';
import { SampleNotFound } from '#engine/spec/sample-not-found';
import type { MissingValue, Rejection } from '#engine/spec/types';
import { type FailureCode, type Reading, type Remedy, ToolError } from '#recipes';

// Their meanings are in the API's `ERROR_CODES`.
type ServiceCode =
  | 'invalid_input'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'unknown_tool'
  | 'conflict'
  | 'needs_confirmation'
  | 'rate_limited'
  | 'login_required'
  | 'droplet_failed'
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
  /** Of a build: the values of its sample that the site does not show. */
  missing?: MissingValue[];
  /** With `login_required`: where the site asks to sign in. */
  signInUrl?: string;
  /** Of a build that could not read its pages: a compact view of them. */
  outline?: string;
  /** The heal that deals with it. */
  job?: string;
  /** Seconds after which another try may succeed. */
  retryAfter?: number;
  /** Where the code alone does not tell; `remedyOf` always gives one. */
  remedy?: Remedy;
  /** Of an `ambiguous` call. */
  readings?: Reading[];
}

/** No candidate of a build passed validation. */
export class BuildRejected extends ToolError {
  constructor(
    explanation: string,
    readonly rejections: Rejection[],
    readonly missing?: MissingValue[],
    outline?: string,
  ) {
    super('build_failed', explanation);
    this.outline = outline;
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
  declare readonly remedy?: Remedy;

  constructor(
    readonly code: ErrorCode,
    detail: string,
    options?: ErrorOptions & { retryAfter?: number; remedy?: Remedy },
  ) {
    super(detail, options);
    if (options?.retryAfter !== undefined) this.retryAfter = options.retryAfter;
    if (options?.remedy) this.remedy = options.remedy;
  }
}

/** A failure's detail can quote the site, so one that a personal login met is shown to others by its code alone. */
export function withoutQuotes({ code }: Pick<Failure, 'code'>): Failure {
  return { code, detail: 'It ran with a personal login, so only its owner can read why it failed.' };
}

export function switchedOff(droplet: string): ServiceError {
  const remedy = { action: 'switch_on', id: droplet } as const;
  return new ServiceError('unknown_tool', `The droplet ${droplet} is switched off.`, { remedy });
}

export function toolIsOff(tool: string): ServiceError {
  const remedy = { action: 'switch_tool_on', id: tool } as const;
  return new ServiceError('unknown_tool', 'The tool is switched off.', { remedy });
}

export function otherQuestionWaits(jobId: string): ServiceError {
  const remedy = { action: 'answer_job', id: jobId } as const;
  return new ServiceError('conflict', 'The job waits for the answer to another question.', { remedy });
}

/** The message of any other error may hold queries or paths, so it is for the log alone. */
export function failureOf(error: unknown): Failure {
  const outline = error instanceof ToolError ? error.outline : undefined;
  return outline ? { ...causeOf(error), outline } : causeOf(error);
}

function causeOf(error: unknown): Failure {
  if (error instanceof BuildRejected)
    return { code: error.code, detail: error.message, rejections: error.rejections, missing: error.missing };
  if (error instanceof SampleNotFound) return { code: error.code, detail: error.message, missing: error.missing };
  if (error instanceof LoginNeeded)
    return { code: 'login_required', detail: error.message, signInUrl: error.signInUrl };
  if (error instanceof JobError) return { code: error.code, detail: error.message, job: error.job };
  if (error instanceof ToolError && error.readings)
    return { code: error.code, detail: error.message, readings: error.readings };
  if (error instanceof ToolError || error instanceof ServiceError) {
    const { code, message: detail, retryAfter, remedy } = error;
    return { code, detail, ...(retryAfter !== undefined && { retryAfter }), ...(remedy && { remedy }) };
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

// Socket errors, and Postgres's 08 (connection), 57P (stopping or starting), 53300 (full), 57014 and 25P03 (time limits).
const OUTAGE_CODE =
  /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|08...|57P0[123]|53300|57014|25P03)$/;

const OUTAGE_MESSAGE =
  /^(Connection terminated|timeout exceeded when trying to connect|Query read timeout|Query runner already released|Client has encountered a connection error)/;

/** The engine and the build queue wrap their own network errors, so a bare one comes from the database's driver. */
export function isDatabaseOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return OUTAGE_CODE.test((error as NodeJS.ErrnoException).code ?? '') || OUTAGE_MESSAGE.test(error.message);
}

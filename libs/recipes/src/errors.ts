import type { Remedy } from './remedy.js';
import type { Reading } from './types.js';

// Their meanings are in the API's `ERROR_CODES`.
export type FailureCode =
  | 'invalid_input'
  | 'invalid_recipe'
  | 'not_found'
  | 'forbidden'
  | 'signed_out'
  | 'site_unavailable'
  | 'site_refused'
  | 'blocked'
  | 'timeout'
  | 'cancelled'
  | 'limit_exceeded'
  | 'overloaded'
  | 'recipe_failed'
  | 'ambiguous'
  | 'write_rejected'
  | 'conflict'
  | 'outcome_unknown'
  | 'browser_unavailable'
  | 'recording_failed'
  | 'build_failed';

/** A failure whose message is fit for the caller, and whose code picks the remedy. */
export class ToolError extends Error {
  override readonly name = 'ToolError';
  /** Seconds after which another try may succeed. It is passed on from the cause. */
  declare readonly retryAfter?: number;
  /** Where the code alone does not tell. */
  declare readonly remedy?: Remedy;
  /** Of an `ambiguous` call. They are passed on from the cause. */
  declare readonly readings?: Reading[];
  /** Of a build that could not read its pages: a compact view of them, over which a reader can be proposed. */
  declare outline?: string;

  constructor(
    readonly code: FailureCode,
    detail: string,
    options?: ErrorOptions & { retryAfter?: number; remedy?: Remedy; readings?: Reading[] },
  ) {
    super(detail, options);
    const cause = options?.cause;
    const retryAfter = options?.retryAfter ?? (cause instanceof ToolError ? cause.retryAfter : undefined);
    if (retryAfter !== undefined) this.retryAfter = retryAfter;
    if (options?.remedy) this.remedy = options.remedy;
    const readings = options?.readings ?? (cause instanceof ToolError ? cause.readings : undefined);
    if (readings && code === 'ambiguous') this.readings = readings;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

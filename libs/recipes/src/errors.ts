import type { Remedy } from './remedy.js';
import type { Reading } from './types.js';

export type FailureCode =
  | 'invalid_input'
  | 'invalid_recipe'
  | 'not_found'
  | 'forbidden'
  | 'signed_out'
  | 'site_unavailable'
  /** The site answers 403 to this input alone, or to everything. No heal could help. */
  | 'site_refused'
  /** A bot filter answered with a challenge. No heal, browser or sign-in is tried. */
  | 'blocked'
  | 'timeout'
  | 'cancelled'
  | 'limit_exceeded'
  /** One of toolDrop's own queues is full. It says nothing about the site or the recipe. */
  | 'overloaded'
  /** The site no longer looks as the recipe expects. */
  | 'recipe_failed'
  /** The page can be read in two ways, and nothing on it tells which is meant. */
  | 'ambiguous'
  /** The site refused a write, and nothing was written. */
  | 'write_rejected'
  /** The record has changed since an edit was previewed, so it was not sent. */
  | 'conflict'
  /** A write may have happened. */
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

import type { Json } from '#recipes';
import type { CallOptions } from '../domain/droplet.js';
import type { HealedAnswer, HealWait } from './healing.js';
import type { Run } from '../runs/run.repository.js';

export interface CallRequest extends CallOptions, HealWait {
  tool: string;
  input: unknown;
  via: Run['via'];
  /** Of the HTTP request that made the call. */
  requestId?: string;
  /** Matters only to a call that needs approval. */
  idempotencyKey?: string;
}

export interface CallAnswer {
  result: Json;
  meta: HealedAnswer['meta'] & {
    durationMs: number;
    /** The call was taken for a retry of this approval's, and sent nothing. */
    repeatOf?: string;
    notice?: string;
  };
}

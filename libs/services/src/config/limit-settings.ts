import type { z } from 'zod';
import { DEFAULT_LIMITS } from '#engine/net/limits';
import { wholeNumber } from './whole-number.js';

/** A caller learns that a queue is too long before its call runs out of time. */
const QUEUE_SHARE_OF_CALL = 2 / 3;

export const limitVariables = {
  TOOLDROP_MAX_CALLS: wholeNumber(1, 100_000).default(2000).describe('One API has this many calls in progress.'),
  TOOLDROP_QUEUE_LENGTH: wholeNumber(1, 100_000)
    .default(DEFAULT_LIMITS.queueLength)
    .describe('Each queue has this many places.'),
  TOOLDROP_QUEUE_SECONDS: wholeNumber(1, 40)
    .default(DEFAULT_LIMITS.queueMs / 1000)
    .describe('A call waits this long for one turn, but at most two thirds of its own time.'),
  TOOLDROP_MAX_OPEN_BUILDS: wholeNumber(1, 10_000)
    .default(200)
    .describe('One caller may have this many builds that run or wait.'),
  TOOLDROP_CACHE_MB: wholeNumber(0, 4096).default(32).describe('Cached answers may take this much memory.'),
  TOOLDROP_FILE_MB: wholeNumber(1, 10_000)
    .default(DEFAULT_LIMITS.fileBytes / 1e6)
    .describe('One file may be this large.'),
  TOOLDROP_KEPT_FILES_MB: wholeNumber(1, 1_000_000)
    .default(5000)
    .describe('The files of one person and their apps may total this much.'),
  TOOLDROP_FILE_SECONDS: wholeNumber(1, 30 * 24 * 3600)
    .default(24 * 3600)
    .describe('A file is kept this long, or for as long as its upload waits for approval.'),
  TOOLDROP_TRANSFER_SECONDS: wholeNumber(1, 3600)
    .default(DEFAULT_LIMITS.fileMs / 1000)
    .describe('A call that downloads or uploads may take this long.'),
};

export interface LimitSettings {
  /** In progress in one process. */
  maxCalls: number;
  /** Of each queue: for a site, the browser, a heal or a module. */
  queueLength: number;
  queueMs: number;
  /** Of one app, or of the operator. */
  maxOpenBuilds: number;
  cacheBytes: number;
  fileBytes: number;
  /** Of one person and their apps. */
  keptFileBytes: number;
  /** How long a file is kept. */
  fileSeconds: number;
  /** For a call that downloads or uploads. */
  fileMs: number;
}

export function limitSettingsOf(
  variables: z.infer<z.ZodObject<typeof limitVariables>>,
  callLimitMs: number,
): LimitSettings {
  return {
    maxCalls: variables.TOOLDROP_MAX_CALLS,
    queueLength: variables.TOOLDROP_QUEUE_LENGTH,
    queueMs: Math.min(variables.TOOLDROP_QUEUE_SECONDS * 1000, callLimitMs * QUEUE_SHARE_OF_CALL),
    maxOpenBuilds: variables.TOOLDROP_MAX_OPEN_BUILDS,
    cacheBytes: variables.TOOLDROP_CACHE_MB * 1e6,
    fileBytes: variables.TOOLDROP_FILE_MB * 1e6,
    keptFileBytes: variables.TOOLDROP_KEPT_FILES_MB * 1e6,
    fileSeconds: variables.TOOLDROP_FILE_SECONDS,
    fileMs: variables.TOOLDROP_TRANSFER_SECONDS * 1000,
  };
}

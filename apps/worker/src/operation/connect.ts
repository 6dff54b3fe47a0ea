import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { NativeConnection } from '@temporalio/worker';
import { messageOf } from '#recipes';
import type { Config } from '#services/config/config';
import { temporalRefusalIn } from '#services/temporal/refusals';

const RECONNECT_AFTER_MS = 500;
const ATTEMPTS_BEFORE_WARNING = 10;

/** Waits for Temporal, which may start later than the worker, but not for one that refuses these settings. */
export async function connect(config: Config, stopping: AbortSignal): Promise<NativeConnection | undefined> {
  // Temporal Cloud routes by this header, which the first request would lack.
  const metadata = { 'temporal-namespace': config.temporalNamespace };
  for (let attempt = 1; !stopping.aborted; attempt++) {
    try {
      return await NativeConnection.connect({ ...config.temporalConnection, metadata });
    } catch (cause) {
      const refusal = temporalRefusalIn(cause);
      if (refusal) throw new Error(refusal, { cause });
      if (attempt === ATTEMPTS_BEFORE_WARNING) {
        new Logger('Worker').warn(`Waiting for Temporal at ${config.temporalAddress}: ${messageOf(cause)}`);
      }
      await sleep(RECONNECT_AFTER_MS);
    }
  }
  return undefined;
}

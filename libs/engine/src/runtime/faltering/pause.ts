import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfAborted } from '../../net/cancellation.js';

/** Pauses before a further reading, in units of `Limits.rereadMs`. A site that is asked too quickly may answer with a notice. */
export const PAUSES = { once: [1], twice: [0, 1], patient: [1, 4, 10], long: [4, 10] } as const;

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => throwIfAborted(signal));
}

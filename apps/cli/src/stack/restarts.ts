import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../failure.js';
import type { Part } from './part.js';

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
/** A part that has run for this long is restarted as if it had never failed. */
const HEALTHY_MS = 60_000;

/** Restarts a part whenever it dies, waiting twice as long each time, until the signal is aborted. */
export async function keepRunning(part: Part, report: (line: string) => void, signal: AbortSignal): Promise<void> {
  let delayMs = FIRST_DELAY_MS;
  while (!signal.aborted) {
    const began = Date.now();
    const cause = await nextCrash(part, signal);
    if (signal.aborted) return;
    if (Date.now() - began > HEALTHY_MS) delayMs = FIRST_DELAY_MS;
    report(`The ${part.name} process ended (${cause}); restarting it in ${delayMs / 1000} s. Log: ${part.logFile}`);
    try {
      await sleep(delayMs, undefined, { signal });
      await part.start(signal);
      report(`The ${part.name} process is running again.`);
    } catch (error) {
      if (!signal.aborted) report(messageOf(error));
    }
    delayMs = Math.min(delayMs * 2, LONGEST_DELAY_MS);
  }
}

function nextCrash(part: Part, signal: AbortSignal): Promise<string> {
  if (!part.isRunning) return Promise.resolve('while starting');
  return new Promise((resolve) => {
    const settle = (cause: string): void => {
      part.onCrash = undefined;
      signal.removeEventListener('abort', onAbort);
      resolve(cause);
    };
    const onAbort = (): void => settle('stopped');
    part.onCrash = settle;
    signal.addEventListener('abort', onAbort);
  });
}

import type { DeliveryProblem, DeliveryRoutes } from '#client';
import { Failure } from '../failure.js';
import { note } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { localTime } from '../terminal/words.js';
import { readSecrets } from './secrets.js';

/** `-` keeps an address with a token off the command line. */
export async function readAddress(given: string | undefined, signal: AbortSignal): Promise<string | undefined> {
  return given === '-' ? (await readSecrets(['The address'], signal))[0] : given;
}

export async function sendTest(deliveries: DeliveryRoutes): Promise<void> {
  const { status, attempts } = await withProgress('sending', deliveries.test());
  if (status !== 'delivered') throw new Failure(`The test was not delivered: ${attempts.at(-1)?.error ?? status}`);
  note('The receiver took the test.');
}

export function problemInWords(problem?: DeliveryProblem): string | undefined {
  return problem && `failing since ${localTime(problem.since)}: ${problem.error}. ${problem.next}`;
}

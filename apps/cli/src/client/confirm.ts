import { ApiError } from '#client';
import { Failure } from '../failure.js';
import { note, oneLine } from '../terminal/output.js';
import { hasTerminal, prompt } from '../terminal/prompt.js';

/** Sends a request, and once more as confirmed if the API asks for that and the user agrees. `option` agrees beforehand. */
export async function withConfirmation<T>(
  send: (isConfirmed: boolean) => Promise<T>,
  { option, isGiven = false }: { option: string; isGiven?: boolean },
  signal: AbortSignal,
): Promise<T> {
  try {
    return await send(isGiven);
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 'needs_confirmation') throw error;
    if (!hasTerminal()) throw new Failure(`${oneLine(error.detail)} Add ${option} to go on.`);
    note(oneLine(error.detail));
    await askToGoOn(signal);
    return send(true);
  }
}

export async function askToGoOn(signal: AbortSignal): Promise<void> {
  if (!/^y(es)?$/i.test((await prompt('Go on? [y/N] ', { signal })).trim())) throw new Failure('Nothing was changed.');
}

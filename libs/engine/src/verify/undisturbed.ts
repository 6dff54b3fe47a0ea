import type { JsonObject } from '#recipes';
import type { Caller } from '../probe/calls.js';
import { sameRows } from '../values/compare.js';
import type { Trial } from './choice-of-inputs.js';
import type { Witness } from './witness.js';

interface Readers {
  call: Caller;
  witness: Witness;
  fields: string[];
}

/**
 * Plain calls and the browser's `early` visits ran side by side, and may have spent each other's token or share of a
 * rate. So whatever went wrong then is repeated, once both have ended.
 */
export async function repeatedUndisturbed(
  groups: Trial[][],
  early: JsonObject[],
  { call, witness, fields }: Readers,
): Promise<Trial[][]> {
  const repeated = async (trial: Trial): Promise<Trial> =>
    trial.outcome.error ? { input: trial.input, outcome: await call(trial.input) } : trial;
  const sound: Trial[][] = [];
  for (const trials of groups) sound.push(await Promise.all(trials.map(repeated)));
  for (const { input, outcome } of sound.flat().filter((trial) => early.includes(trial.input)))
    if (!sameRows(outcome.rows, (await witness(input)).rows, fields)) await witness(input, { isAfresh: true });
  return sound;
}

import type { Environment } from '../settings.js';
import { postgresAccount } from '../stack/account.js';
import { note } from '../terminal/output.js';
import { chromiumProgram } from './chromium.js';
import { obtainProgram } from './obtain.js';
import { postgresProgram } from './postgres.js';
import { temporalProgram } from './temporal.js';

/** The settings that name each program. Obtaining them first keeps an install out of a test's time limit. */
export async function obtainTestPrograms(env: Environment): Promise<Environment> {
  const settings: Environment = {};
  for (const program of [postgresProgram(undefined, postgresAccount()), temporalProgram(), chromiumProgram()]) {
    settings[program.setting] = await obtainProgram(program, { env, report: note });
  }
  return settings;
}

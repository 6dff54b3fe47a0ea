import { isRoot, type Environment } from '../settings.js';
import { postgresAccount } from './account.js';
import { note } from '../terminal/output.js';
import { chromiumProgram, windowChromiumProgram } from './chromium.js';
import { obtainProgram } from './obtain.js';
import { postgresProgram } from './postgres.js';
import { temporalProgram } from './temporal.js';
import { xvfbProgram } from './xvfb.js';

/** The settings that name each program. Obtaining them first keeps an install out of a test's time limit. */
export async function obtainTestPrograms(env: Environment): Promise<Environment> {
  const settings: Environment = {};
  for (const program of [postgresProgram(undefined, postgresAccount()), temporalProgram(), chromiumProgram()]) {
    settings[program.setting] = await obtainProgram(program, { env, report: note });
  }
  // Only the recorder's tests need it, and only apt installs it, so the others can run without.
  const xvfb = xvfbProgram();
  settings[xvfb.setting] = await obtainProgram(xvfb, { env, report: note }).catch((error: unknown) => {
    if (env[xvfb.setting] || (isRoot && process.platform === 'linux')) throw error;
    note(`Xvfb was not found, so the recorder's tests are skipped. On Debian: ${xvfb.advice}`);
    return undefined;
  });
  const headed = windowChromiumProgram();
  if (settings[xvfb.setting]) settings[headed.setting] = await obtainProgram(headed, { env, report: note });
  return settings;
}

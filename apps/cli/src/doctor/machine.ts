import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../failure.js';
import { chromiumProgram } from '../programs/chromium.js';
import { obtainProgram } from '../programs/obtain.js';
import { postgresProgram } from '../programs/postgres.js';
import type { Program } from '../programs/program.js';
import { temporalProgram } from '../programs/temporal.js';
import { hasScreen, homeOf, packageVersion, startCommand, type Environment } from '../settings.js';
import { postgresAccount } from '../programs/account.js';
import { temporalVersionIn } from '../stack/temporal.js';
import type { Finding } from './finding.js';

/** What this machine needs to run toolDrop, unless the settings point to one that runs elsewhere. */
export async function examineMachine(env: Environment): Promise<Finding[]> {
  const versions = `${packageVersion()}, on Node.js ${process.versions.node}`;
  const findings: Finding[] = [{ level: 'ok', subject: 'toolDrop', detail: versions }];
  if (!env.TOOLDROP_URL) {
    const home = homeOf(env);
    const programs = [
      postgresProgram(dataVersionIn(home), postgresAccount()),
      temporalProgram(temporalVersionIn(home)),
      chromiumProgram(),
    ];
    findings.push(examineHome(home), ...(await Promise.all(programs.map((program) => examineProgram(program, env)))));
  }
  const noScreen = 'There is none, so "record" and "login --browser" cannot open a browser here.';
  return hasScreen(env) ? findings : [...findings, { level: 'note', subject: 'Screen', detail: noScreen }];
}

function examineHome(home: string): Finding {
  const subject = 'Home';
  if (!existsSync(home)) return { level: 'note', subject, detail: `${home} is made at the first start.` };
  try {
    accessSync(`${home}/.`, constants.R_OK | constants.W_OK);
    return { level: 'ok', subject, detail: home };
  } catch (error) {
    return { level: 'problem', subject, detail: `${home} cannot be used: ${messageOf(error)}. Check TOOLDROP_HOME.` };
  }
}

function dataVersionIn(home: string): string | undefined {
  try {
    return readFileSync(join(home, 'postgres/data/PG_VERSION'), 'utf8').trim();
  } catch {
    return undefined;
  }
}

async function examineProgram(program: Program, env: Environment): Promise<Finding> {
  const subject = program.title.split(' ')[0]!;
  // Its value may hold a password.
  if (program.serviceSetting && env[program.serviceSetting])
    return { level: 'ok', subject, detail: `From ${program.serviceSetting}.` };
  try {
    const path = await obtainProgram(program, { env: { ...env, TOOLDROP_INSTALL: 'never' }, report: () => undefined });
    return { level: 'ok', subject, detail: path };
  } catch (error) {
    if (env[program.setting]) return { level: 'problem', subject, detail: messageOf(error) };
    const canInstall = env.TOOLDROP_INSTALL !== 'never' && program.installers.some((way) => way.isAvailable(env));
    return canInstall
      ? { level: 'note', subject, detail: `${program.title} was not found. "${startCommand}" installs it.` }
      : { level: 'problem', subject, detail: `${program.title} was not found.`, remedy: program.advice };
  }
}

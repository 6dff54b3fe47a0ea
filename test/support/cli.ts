import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { endFamily, identify } from '../../apps/cli/src/processes/table.js';
import { packageFolder, type Environment } from '../../apps/cli/src/settings.js';

const MAIN = join(packageFolder, 'dist/apps/cli/src/main.js');

export type RunningCli = ReturnType<typeof startCli>;

/** Runs the built `tooldrop` in a process group of its own, and stops it after the current test. */
export function startCli(args: string[], env: Environment, input = '') {
  const child = spawn(process.execPath, [MAIN, ...args], { env, detached: true });
  child.stdin.on('error', () => undefined).end(input);
  const identity = identify(child.pid!)!;
  onTestFinished(() => endFamily(identity, 'SIGTERM', 30_000));
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));

  /** Resolves once the text has been printed, and fails if the command ends first. */
  const printed = (text: string) =>
    new Promise<void>((resolve, reject) => {
      const look = () => (output.stdout + output.stderr).includes(text) && resolve();
      for (const stream of [child.stdout, child.stderr]) stream.on('data', look);
      look();
      void ended.then(() => reject(new Error(`It ended without "${text}":\n${output.stdout}${output.stderr}`)));
    });

  return { identity, output, ended, printed };
}

export function runCli(args: string[], env: Environment, input?: string) {
  return startCli(args, env, input).ended;
}

import { runCommand, type CommandOptions } from '../processes/command.js';
import { isRoot } from '../settings.js';
import { findOnPath, type Installer, type ProgramContext } from './program.js';

const CONDA_NAMES = ['micromamba', 'mamba', 'conda'];
const PROGRESS_EVERY_MS = 5000;

export function withConda(spec: string): Installer {
  return {
    title: 'conda-forge',
    isAvailable: (env) => findOnPath(CONDA_NAMES, env).length > 0,
    async install(folder, context) {
      const args = ['create', '--yes', '--prefix', folder, '--override-channels', '--channel', 'conda-forge', spec];
      await runWithProgress(findOnPath(CONDA_NAMES, context.env)[0]!, args, context);
    },
  };
}

export function withApt(name: string): Installer {
  return {
    title: 'apt',
    isAvailable: (env) => isRoot && findOnPath(['apt-get'], env).length > 0,
    async install(_folder, context) {
      const env = { ...context.env, DEBIAN_FRONTEND: 'noninteractive' };
      // One broken source fails the update, though the lists that matter may be fine.
      await runWithProgress('apt-get', ['update'], context, { env }).catch(() => context.signal?.throwIfAborted());
      const args = ['-o', 'DPkg::Lock::Timeout=120', 'install', '--yes', '--no-install-recommends', name];
      await runWithProgress('apt-get', args, context, { env });
    },
  };
}

export function withHomebrew(formula: string): Installer {
  return {
    title: 'Homebrew',
    isAvailable: (env) => !isRoot && findOnPath(['brew'], env).length > 0,
    install: (_folder, context) => runWithProgress('brew', ['install', formula], context),
  };
}

/** Runs an installer, and every few seconds reports its latest line. */
export async function runWithProgress(
  command: string,
  args: string[],
  { env, report, signal }: ProgramContext,
  options: CommandOptions = {},
): Promise<void> {
  const began = Date.now();
  let latest = '';
  const onOutput = (text: string): void => {
    latest = text.split(/[\r\n]+/).findLast((line) => /\w/.test(line)) ?? latest;
  };
  const timer = setInterval(() => {
    report(`  ${Math.round((Date.now() - began) / 1000)} s  ${latest.trim().slice(0, 100)}`);
  }, PROGRESS_EVERY_MS);
  try {
    await runCommand(command, args, { env, signal, onOutput, ...options });
  } finally {
    clearInterval(timer);
  }
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs a program in the project's folder and returns its exit code. A signal is passed on, and ends this process once
 * the program has ended. Output goes to stderr, since a command's stdout may be piped.
 */
export async function run(command, args, options = {}) {
  const child = spawn(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  let received;
  const passOn = (signal) => child.kill((received = signal));
  for (const signal of SIGNALS) process.on(signal, passOn);
  const [code] = await once(child, 'exit');
  for (const signal of SIGNALS) process.off(signal, passOn);
  if (received) process.exit(128 + constants.signals[received]);
  return code ?? 1;
}

export async function runStep(title, command, args, options) {
  console.error(`${title}...`);
  if ((await run(command, args, options)) !== 0) throw new Error(`${title} failed: see above.`);
}

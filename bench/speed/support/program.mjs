import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

const ASK_EVERY_MS = 100;

/** Starts a program that ends on SIGTERM, and waits until `isReady`, given its latest output, says so. Gives what stops it. */
export async function startProgram(command, args, options, isReady) {
  const child = spawn(command, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn');
  const ended = once(child, 'exit');
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const terminate = () => isRunning() && process.kill(-child.pid, 'SIGTERM');
  process.once('exit', terminate);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = (output + chunk).slice(-2000)));
  while (!(await isReady(output))) {
    if (!isRunning()) throw new Error(`${command} ended early:\n${output}`);
    await sleep(ASK_EVERY_MS);
  }
  return async () => {
    process.off('exit', terminate);
    terminate();
    await ended;
  };
}

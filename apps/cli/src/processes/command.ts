import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { Failure } from '../failure.js';
import { endFamily, identify } from './table.js';

export interface CommandOptions extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid' | 'signal'> {
  /** Open files that the program gets from descriptor 3 on. */
  descriptors?: number[];
  onOutput?(text: string): void;
}

const KEPT_OUTPUT = 4000;
const GRACE_MS = 3000;

/** Runs a program to its end and returns the end of its output. Cancelling ends the program's children too. */
export async function runCommand(command: string, args: string[], options: CommandOptions = {}): Promise<string> {
  const { signal, descriptors = [], cwd, env, uid, gid } = options;
  signal?.throwIfAborted();
  const child = spawn(command, args, { cwd, env, uid, gid, stdio: ['ignore', 'pipe', 'pipe', ...descriptors] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
      options.onOutput?.(text);
    });
  }
  const identity = child.pid === undefined ? undefined : identify(child.pid);
  try {
    const [code] = (await once(child, 'close', { signal })) as [number | null];
    if (code !== 0) throw new Failure(`${basename(command)} failed:\n${lastLines(output)}`);
    return output;
  } finally {
    if (identity && signal?.aborted) await endFamily(identity, 'SIGTERM', GRACE_MS);
  }
}

export function lastLines(text: string, count = 12): string {
  const lines = text.trim().split(/[\r\n]+/);
  return lines
    .slice(-count)
    .map((line) => `  ${line}`)
    .join('\n');
}

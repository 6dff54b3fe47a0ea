import { type ChildProcess, spawn } from 'node:child_process';
import { confinedArguments, type Surroundings } from './confinement.js';
import type { ModuleFolder } from './manifest.js';

const MAX_HEAP_MB = 512;
/** Named one by one: any other variable may hold a secret. */
const PASSED_ON = ['PATH', 'HOME', 'TMPDIR', 'TZ', 'LANG', 'LC_ALL', 'NODE_EXTRA_CA_CERTS'];

/** The process leads a group of its own, so that it can be ended with whatever it has started. Throws if it cannot be confined. */
export function spawnModule(module: ModuleFolder, surroundings: Surroundings): ChildProcess {
  const env = Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]]));
  const child = spawn(
    process.execPath,
    [`--max-old-space-size=${MAX_HEAP_MB}`, ...confinedArguments(module, surroundings)],
    {
      cwd: module.folder,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    },
  );
  if (child.pid !== undefined) guard(child);
  return child;
}

/** A frozen module cannot notice that the API was killed. A shell can: it ends the group once its input closes. */
function guard(child: ChildProcess): void {
  const args = ['-c', 'read line; kill -s KILL -- "-$1"', 'tooldrop-watch', String(child.pid)];
  const watcher = spawn('/bin/sh', args, { cwd: '/', env: {}, detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Without its watcher, a module that is not frozen still ends when its channel closes.
  for (const emitter of [watcher, watcher.stdin]) emitter?.on('error', () => undefined);
  child.once('exit', () => watcher.stdin?.end());
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../../dist/apps/cli/src/stack/ports.js';
import { startProgram } from './program.mjs';

/** Runs a folder's `serve PORT`, which prints "ready". */
export async function serve(folder) {
  const port = await freePort();
  const stop = await startProgram(join(folder, 'serve'), [String(port)], {}, (output) => /^ready$/m.test(output));
  return { origin: `http://127.0.0.1:${port}`, stop };
}

/** Its `tasks`, and the `login` that some of them need. */
export function readSite(folder) {
  const file = join(folder, 'tasks.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { tasks: [] };
}

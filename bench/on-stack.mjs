import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Stack } from '../dist/apps/cli/src/stack/stack.js';
import { temporaryEnvironment } from '../dist/apps/cli/src/stack/temporary.js';

/** Runs a benchmark on a stack that is thrown away, and exits with 0 if it gives true. */
export async function runOnStack(benchmark) {
  const home = mkdtempSync(join(tmpdir(), 'tooldrop-bench-'));
  const interrupted = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => resolve(false));
  });
  let stack;
  let hasPassed = false;
  try {
    const env = { ...(await temporaryEnvironment(process.env, home)), TOOLDROP_MODEL: 'none' };
    stack = await Stack.start({ env, report: console.error, isTemporary: true });
    hasPassed = await Promise.race([benchmark(stack), interrupted]);
  } catch (error) {
    console.error(`The benchmark could not go on: ${error.message}`);
  } finally {
    await stack?.stop();
    rmSync(home, { recursive: true, force: true });
  }
  process.exit(hasPassed ? 0 : 1);
}

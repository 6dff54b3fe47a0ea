import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { answersOk } from '../../../dist/apps/cli/src/stack/ports.js';
import { temporaryEnvironment } from '../../../dist/apps/cli/src/stack/temporary.js';
import { startProgram } from '../support/program.mjs';
import { apiAt } from '../support/stack.mjs';

/** Starts another checkout on an empty home, with the Chromium, Postgres and Temporal that the benchmark's stack has. */
export async function startRelease({ stack, options }) {
  const home = mkdtempSync(join(tmpdir(), 'tooldrop-release-'));
  const key = randomUUID();
  const env = { ...(await temporaryEnvironment(stack.env, home)), TOOLDROP_MODEL: 'none', TOOLDROP_API_KEY: key };
  const url = `http://127.0.0.1:${env.TOOLDROP_PORT}`;
  const start = ['scripts/tooldrop.mjs', 'start'];
  const stop = await startProgram(process.execPath, start, { cwd: options.release, env }, () =>
    answersOk(`${url}/readyz`),
  );
  return { api: apiAt(url, key), stop: () => stop().finally(() => rmSync(home, { recursive: true, force: true })) };
}

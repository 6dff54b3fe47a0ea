import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { packageFolder } from '../../apps/cli/src/settings.js';
import { approveApp } from '../fixtures/api.js';
import { startTestStack } from '../support/stack.js';

const run = promisify(execFile);

it("serves the Python SDK's client over HTTP and stdio, and by OAuth", { timeout: 600_000 }, async () => {
  const venv = await mkdtemp(join(tmpdir(), 'tooldrop-python-'));
  onTestFinished(() => rm(venv, { recursive: true, force: true }));
  const python = join(venv, 'bin/python');
  await run('python3', ['-m', 'venv', venv]);
  await run(python, ['-m', 'pip', 'install', '--quiet', 'mcp>=2,<3']);

  const stack = await startTestStack();
  onTestFinished(() => stack.stop());
  const { key } = await approveApp(stack, 'droplets');
  await stack.api('PATCH', '/v1/droplets/world-clock', { enabled: true });

  const bridge = [process.execPath, join(packageFolder, 'dist/apps/cli/src/main.js'), 'mcp'];
  const env = { TOOLDROP_URL: stack.url, TOOLDROP_APP_KEY: key, PERSON_KEY: stack.key };
  const { stdout } = await run(python, [join(import.meta.dirname, 'python_client.py'), ...bridge], { env });
  expect(stdout).toBe(['http', 'stdio', 'oauth'].map((way) => `${way} 2026-07-28 Europe/Lisbon\n`).join(''));
});

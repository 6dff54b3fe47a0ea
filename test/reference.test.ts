import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

it('has no stale reference page (`npm run docs` writes them)', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['test/reference/write.mjs', '--check']);
  expect(stdout).toBe('');
});

import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeEach, expect, it } from 'vitest';
import { packageFolder } from '../apps/cli/src/settings.js';
import { scratchFolder, writeScript } from '../apps/cli/src/testing/scratch.js';

// The real scripts in a tiny project, whose npm and tsc only note that they were called.
let project: string;

function write(path: string, content: string) {
  mkdirSync(dirname(join(project, path)), { recursive: true });
  writeFileSync(join(project, path), content);
}

const lockOf = (version: string) =>
  JSON.stringify({
    packages: { '': {}, 'node_modules/typescript': { version }, 'node_modules/fsevents': { optional: true } },
  });

beforeEach(() => {
  project = scratchFolder();
  cpSync(join(packageFolder, 'scripts'), join(project, 'scripts'), { recursive: true });
  for (const path of ['package.json', 'tsconfig.json', 'node_modules/typescript/package.json']) write(path, '{}');
  for (const path of ['apps/main', 'libs/index', 'apps/worker/src/bundle-workflows']) {
    write(`${path}.ts`, '');
    write(`dist/${path}.js`, '');
  }
  write('calls', '');
  write('node_modules/vite/bin/vite.js', '');
  write('package-lock.json', lockOf('1.0.0'));
  write(
    'node_modules/typescript/bin/tsc',
    `require('fs').appendFileSync('calls', 'tsc\\n'); process.exit(process.env.FAIL)`,
  );
  writeScript(
    join(project, 'bin/npm'),
    'echo "npm $1 $2" >> calls; sleep 0.3; sed s/fsevents/other/ package-lock.json > node_modules/.package-lock.json',
  );
});

function setUp(env = {}) {
  const PATH = `${join(project, 'bin')}:${process.env.PATH}`;
  return promisify(execFile)(process.execPath, [join(project, 'scripts/build.mjs')], { env: { PATH, ...env } });
}

function takeCalls() {
  const calls = readFileSync(join(project, 'calls'), 'utf8').split('\n').slice(0, -1);
  write('calls', '');
  return calls;
}

it('installs and builds once, also when two start together', async () => {
  await Promise.all([setUp(), setUp()]);
  await setUp();
  expect(takeCalls()).toEqual(['npm ci --include=dev', 'tsc']);
});

it('redoes only what a change calls for', async () => {
  await setUp();
  takeCalls();
  write('apps/main.spec.ts', 'a test');
  await setUp();
  expect(takeCalls()).toEqual([]);
  write('apps/main.ts', 'changed');
  await setUp();
  expect(takeCalls()).toEqual(['tsc']);
  write('package-lock.json', lockOf('2.0.0'));
  await setUp();
  expect(takeCalls()).toEqual(['npm ci --include=dev', 'tsc']);
});

it('leaves no output of a source that has moved or gone', async () => {
  const kept = ['apps/main.js', 'apps/main.js.map', 'apps/main.d.ts', 'apps/worker/workflow-bundle.js'];
  const stale = ['apps/moved.js', 'apps/moved.js.map', 'apps/worker/src/moved.d.ts', 'libs/gone/src/index.js'];
  for (const path of [...kept, ...stale]) write(`dist/${path}`, '');
  await setUp();
  expect([...kept, ...stale, 'libs/gone'].filter((path) => existsSync(join(project, 'dist', path)))).toEqual(kept);
});

it('does not take a failed build for a finished one', async () => {
  await expect(setUp({ FAIL: '2' })).rejects.toThrow('Compiling failed');
  takeCalls();
  await setUp();
  expect(takeCalls()).toEqual(['tsc']);
});

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { cacheOf } from '../../apps/cli/src/settings.js';
import { type Board, boardToolFile, startBoard } from '../fixtures/board.js';
import { writeModule } from '../fixtures/modules.js';
import { startTestStack, type TestStack } from '../support/stack.js';
import { furnish, type Furnished } from './furnish.js';

const VERSION = '4.32.5';
const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_schema_conformance',
];
const { EXAMPLES = '25', FUZZ_SEED = '1', PHASES = 'coverage,fuzzing' } = process.env;
const PATIENCE_MS = 3_600_000;

const scratch = mkdtempSync(join(tmpdir(), 'tooldrop-schemathesis-'));
const strays = join(scratch, 'strays.txt');
const tally = join(scratch, 'tally.txt');
let program: string;
let board: Board;
let stack: TestStack;
let furnished: Furnished;

async function install(): Promise<string> {
  const venv = join(cacheOf(process.env), `schemathesis-${VERSION}`);
  const installed = join(venv, 'bin/schemathesis');
  if (existsSync(installed)) return installed;
  await promisify(execFile)('python3', ['-m', 'venv', venv]);
  await promisify(execFile)(join(venv, 'bin/python'), ['-m', 'pip', 'install', '--quiet', `schemathesis==${VERSION}`]);
  return installed;
}

beforeAll(async () => {
  [program, board] = await Promise.all([install(), startBoard()]);
  writeFileSync(strays, '');
  const tripwire = pathToFileURL(join(import.meta.dirname, 'tripwire.mjs'));
  const env = { NODE_OPTIONS: `--import=${tripwire}`, TRIPWIRE_SITE: board.origin, TRIPWIRE_FILE: strays };
  stack = await startTestStack(env, false);
  furnished = await furnish(stack, board);
}, PATIENCE_MS);

afterAll(async () => {
  await stack?.stop();
  board?.close();
  rmSync(scratch, { recursive: true, force: true });
});

async function expectNoFailure(key: string, ...filters: string[]): Promise<void> {
  const world = {
    url: stack.url,
    key: stack.key,
    ids: furnished.ids,
    site: board.origin,
    tally,
    toolFile: boardToolFile(board.origin, 'read'),
    folder: scratch,
    module: writeModule(scratch, 'empty', 'export default offering({});'),
  };
  const args = [
    ...['run', `${stack.url}/openapi.json`, '--header', `Authorization: Bearer ${key}`, ...filters],
    ...['--checks', CHECKS.join(), '--phases', PHASES, '--max-examples', EXAMPLES, '--seed', FUZZ_SEED],
    ...['--max-redirects', '0', '--request-timeout', '60', '--generation-database', 'none', '--warnings', 'off'],
    ...['--suppress-health-check', 'all', '--no-shrink', '--continue-on-failure'],
  ];
  const hooks = {
    SCHEMATHESIS_HOOKS: join(import.meta.dirname, 'schemathesis_hooks.py'),
    WORLD: JSON.stringify(world),
  };
  const env = { PATH: process.env.PATH, PYTHONDONTWRITEBYTECODE: '1', ...hooks };
  const [code] = await once(spawn(program, args, { cwd: scratch, env, stdio: 'inherit' }), 'close');

  expect(readFileSync(strays, 'utf8'), 'connections to elsewhere').toBe('');
  const log = readFileSync(join(stack.home, 'logs/api.log'), 'utf8');
  expect(log.match(/.*Error.*\bat .*/g)?.slice(0, 10) ?? [], "the API's log").toEqual([]);
  expect(code).toBe(0);
}

it('finds no server error as an app', { timeout: PATIENCE_MS }, async () => {
  // The operator's routes refuse an app before they read anything, which `npm test` checks for each.
  await expectNoFailure(
    furnished.key,
    '--exclude-by',
    `/description == "Needs the operator's key."`,
    '--exclude-method',
    'DELETE',
  );
});

it('finds none as the operator', { timeout: PATIENCE_MS }, async () => {
  await expectNoFailure(stack.key, '--exclude-method', 'DELETE');
});

it('finds none in deleting, which comes last', { timeout: PATIENCE_MS }, async () => {
  await expectNoFailure(stack.key, '--include-method', 'DELETE');
});

it('has reached past the refusals of most operations', () => {
  const answers = readFileSync(tally, 'utf8').trim().split('\n');
  const operationOf = (line: string) => line.slice(0, -' 200'.length);
  const all = new Set(answers.map(operationOf));
  const served = new Set(answers.filter((line) => / 2\d\d$/.test(line)).map(operationOf));
  const refused = [...all].filter((operation) => !served.has(operation));
  console.log(`${answers.length} requests to ${all.size} operations. Always refused: ${refused.join(', ')}.`);
  expect(refused.length).toBeLessThan(all.size / 5);
});

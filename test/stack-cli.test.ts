import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { productRows, searchProductsBuild, startDemoShop, type DemoShop } from '#demo-shop';
import { freePort } from '../apps/cli/src/stack/ports.js';
import { temporaryEnvironment } from '../apps/cli/src/stack/temporary.js';
import { scratchFolder } from '../apps/cli/src/testing/scratch.js';
import { runCli, startCli } from './support/cli.js';
import { startTestStack, type TestStack } from './support/stack.js';
import { productToolFile } from './support/tool-file.js';

let stack: TestStack;
let shop: DemoShop;

beforeAll(async () => {
  [stack, shop] = await Promise.all([startTestStack(), startDemoShop()]);
});

afterAll(async () => {
  await stack?.stop();
  await shop?.close();
});

/** The home alone tells the command where the API is, and its key. */
const tooldrop = (...args: string[]) => runCli(args, { TOOLDROP_HOME: stack.home });

/** As Windows PowerShell saves it. */
function saved(content: unknown) {
  const file = join(scratchFolder(), 'saved.json');
  writeFileSync(file, `\ufeff${JSON.stringify(content, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le');
  return file;
}

function buildArguments(name: string) {
  const { url, task, recording, sample } = searchProductsBuild(shop.origin);
  const files = ['--recording', saved(recording), '--sample', saved(sample)];
  return ['build', url, '--task', task, '--input', 'query=fern', '--droplet', 'yard', '--name', name, ...files];
}

it('imports, lists, runs and exports a tool', async () => {
  const file = productToolFile(shop.origin, 'html_fetch');
  expect(await tooldrop('import', saved(file))).toMatchObject({ code: 0, stdout: 'droplet_yard_product\n' });
  expect((await tooldrop('tools')).stdout).toMatch(/droplet_yard_product +1 +sku +Reads one product/);

  shop.products.find(({ sku }) => sku === 'TLS-107')!.name = 'Cedar \u001b[2Jgreenhouse';
  const { stdout } = await tooldrop('run', 'droplet_yard_product', '--input', 'sku=TLS-107');
  expect(stdout).toMatch(/^Cedar \[2Jgreenhouse +1249$/m);

  const output = join(scratchFolder(), 'tool.json');
  await tooldrop('export', 'droplet_yard_product', '--output', output);
  expect(JSON.parse(readFileSync(output, 'utf8'))).toEqual(file);
  expect(await tooldrop('import', output)).toMatchObject({ code: 1, stderr: expect.stringContaining('(conflict)') });
  expect((await tooldrop('import', output, '--replace')).stderr).toContain('version 2');
});

it('builds a tool from files, showing the stages', async () => {
  const built = await tooldrop(...buildArguments('search'));
  expect(built.stderr).toMatch(/capture[^]*compile[^]*validate[^]*Built in/);
  expect(built).toMatchObject({ code: 0, stdout: 'droplet_yard_search\n' });
  const { stdout } = await tooldrop('run', 'droplet_yard_search', '--inputs', '{"query": "basil"}', '--json');
  expect(JSON.parse(stdout).result).toEqual(productRows(shop.products, 'basil'));
});

it('cancels the build on Ctrl-C', async () => {
  shop.latencyMs = 5000;
  onTestFinished(() => void (shop.latencyMs = 0));
  shop.requests.length = 0;
  const cli = startCli(buildArguments('cancelled'), { TOOLDROP_HOME: stack.home });
  await vi.waitFor(() => expect(shop.requests).not.toEqual([]), 60_000);
  process.kill(cli.identity.pid, 'SIGINT');
  expect((await cli.ended).code).toBe(130);
  const statuses = async () =>
    (await stack.api('GET', '/v1/jobs')).body.items.map((job: { status: string }) => job.status);
  await vi.waitFor(async () => expect(await statuses()).toContain('cancelled'), 60_000);
});

it('names the cause of a failure', async () => {
  const failure = (code: number, text: string) => ({ code, stdout: '', stderr: expect.stringContaining(text) });
  expect(await tooldrop('run', 'droplet_no_such')).toEqual(failure(1, '(unknown_tool)'));
  expect(await tooldrop('build', shop.origin)).toEqual(failure(2, '--task is missing'));
  expect(await tooldrop('tools', '--jsno')).toEqual(failure(2, "Unknown option '--jsno'"));
  expect(await tooldrop('fly')).toEqual(failure(2, 'There is no command "fly"'));
  const settings = { TOOLDROP_URL: stack.url, TOOLDROP_API_KEY: 'wrong' };
  expect(await runCli(['tools'], settings)).toEqual(failure(1, '(unauthorized)'));
  settings.TOOLDROP_URL = `http://127.0.0.1:${await freePort()}`;
  expect(await runCli(['tools'], settings)).toEqual(failure(1, 'Nothing listens at'));
});

it('starts no Postgres or Temporal when settings point to running ones', async () => {
  const services = { TOOLDROP_DATABASE_URL: stack.databaseUrl, TOOLDROP_TEMPORAL_ADDRESS: stack.temporalAddress };
  const missing = { TOOLDROP_POSTGRES_BIN: '/missing', TOOLDROP_TEMPORAL_BIN: '/missing' };
  const vault = { TOOLDROP_VAULT_KEY: readFileSync(join(stack.home, 'keys/vault.key'), 'utf8').trim() };
  const env = await temporaryEnvironment(process.env, scratchFolder());
  const cli = startCli(['start'], { ...env, ...services, ...missing, ...vault });
  await cli.printed('Press Ctrl-C');
  expect(cli.output.stdout).toContain(`the server at ${stack.temporalAddress}`);
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSheet } from 'read-excel-file/node';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { Client } from '#client';
import { productRows, searchProductsBuild, startDemoShop, type DemoShop } from '#demo-shop';
import { freePort } from '../../apps/cli/src/stack/ports.js';
import { temporaryEnvironment } from '../../apps/cli/src/stack/temporary.js';
import { scratchFolder } from '../../apps/cli/src/testing/scratch.js';
import { ordersToolFile } from '../fixtures/shop-tools.js';
import { runCli, startCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';
import { productToolFile } from '../support/tool-file.js';

let shop: DemoShop;

beforeAll(async () => {
  shop = await startDemoShop();
});

afterAll(() => shop?.close());

/** The home alone tells the command where the API is, and its key. */
const tooldrop = (...args: string[]) => runCli(args, { TOOLDROP_HOME: stack.home });

/** As Windows PowerShell saves it. */
function saved(content: unknown) {
  const file = join(scratchFolder(), 'saved.json');
  writeFileSync(file, `\ufeff${JSON.stringify(content, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le');
  return file;
}

function buildArguments(name: string) {
  const { url, task, sample } = searchProductsBuild(shop.origin);
  const recording = { steps: [{ type: 'navigate', url: `${url}?q=fern` }] };
  const files = ['--recording', saved(recording), '--sample', saved(sample)];
  return ['build', url, '--task', task, '--input', 'query=fern', '--droplet', 'yard', '--name', name, ...files];
}

it('imports, lists, runs and exports a tool', async () => {
  const file = productToolFile(shop.origin, 'html_fetch');
  expect(await tooldrop('import', saved(file))).toMatchObject({ code: 0, stdout: 'droplet_yard_product\n' });
  expect((await tooldrop('tools')).stdout).toMatch(/droplet_yard_product +unverified +1 +sku +Reads one product/);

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
  expect(await tooldrop(...buildArguments('search'))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/droplet_yard_search exists.*--replace/),
  });
});

it('builds from a URL and a task alone, and says what it took them to mean', async () => {
  const task = 'Search the products for a keyword, with name and price.';
  const built = await tooldrop('build', `${shop.origin}/products`, '--task', task, '--droplet', 'words');
  expect(built).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Inferred: .*price[^]*tooldrop run droplet_words_/),
  });
  expect(await tooldrop('tools', '--remove', built.stdout.trim())).toMatchObject({ code: 0 });
});

it('reads a sample as a spreadsheet saves it', async () => {
  const file = join(scratchFolder(), 'rows.csv');
  writeFileSync(file, 'name;price\r\nCafé fern;12,5\r\nUrn;1.249,00\r\n', 'latin1');
  const { stdout } = await tooldrop('build', shop.origin, '--task', 'List', '--sample', file, '--dry-run');
  expect(JSON.parse(stdout).sample).toEqual([
    { name: 'Café fern', price: 12.5 },
    { name: 'Urn', price: 1249 },
  ]);
});

it('prints CSV in which a formula stays text', async () => {
  shop.products.find(({ sku }) => sku === 'TLS-107')!.name = '\u001b=SUM(A1, "x")';
  const { stdout } = await tooldrop('run', 'droplet_yard_product', '--input', 'sku=TLS-107', '--csv');
  expect(stdout).toBe(`name,price\n"'=SUM(A1, ""x"")",1249\n`);
});

it('gives a text unchanged in XLSX and in verbatim CSV', async () => {
  shop.products.find(({ sku }) => sku === 'TLS-107')!.name = '=1+1';
  const call = ['run', 'droplet_yard_product', '--input', 'sku=TLS-107'];
  const file = join(scratchFolder(), 'rows.xlsx');
  const [csv] = await Promise.all([tooldrop(...call, '--csv', '--verbatim'), tooldrop(...call, '--xlsx', file)]);
  expect(csv.stdout).toBe('name,price\n=1+1,1249\n');
  expect(await readSheet(file)).toEqual([
    ['name', 'price'],
    ['=1+1', 1249],
  ]);
});

it('tests a tool, heals it, shows the difference and rolls it back', async () => {
  const tool = 'droplet_shop_orders';
  const stale = ordersToolFile(shop.origin);
  await stack.api('POST', '/v1/tools/import', stale);
  expect((await tooldrop('test', tool)).stdout).toMatch(/droplet_shop_orders +passed/);
  expect((await tooldrop('heal', tool)).stderr).toContain('left as it is');

  await stack.api('POST', '/v1/tools/import?replace=true', JSON.stringify(stale).replace('$.orders', '$.gone'));
  expect((await tooldrop('diff', tool)).stdout).toContain(
    'Step 2 (map) is changed\n- path: "$.orders[*]"\n+ path: "$.gone[*]"',
  );
  await tooldrop('versions', tool, '--pin');
  expect(await tooldrop('test', tool)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed +recipe_failed/),
  });
  await tooldrop('versions', tool, '--unpin');
  expect(await tooldrop('rollback', tool, '1')).toMatchObject({ code: 0 });
  expect((await tooldrop('versions', tool)).stdout).toMatch(/3 +in use, pinned .* rollback/);
});

it('watches a tool, and follows its changes', async () => {
  const settings = ['--input', 'status=open', '--every', '1h', '--key', 'id', '--where', 'total>=1000'];
  const id = (await tooldrop('watch', 'droplet_shop_orders', ...settings)).stdout.trim();
  const watch = async () => (await stack.api('GET', `/v1/watches/${id}`)).body;
  await vi.waitFor(async () => expect((await watch()).lastRun?.outcome).toBe('baseline'), 60_000);
  expect((await watch()).where).toMatchObject([{ field: 'total', is: 'at_least', value: 1000 }]);

  const order = shop.orders.find(({ status }) => status === 'open')!;
  const before = order.total;
  order.total = 5000;
  const following = startCli(['watch', 'changes', id, '--follow'], { TOOLDROP_HOME: stack.home });
  await tooldrop('watch', 'run', id);
  await following.printed(`total: ${before} -> 5000`);
  expect((await tooldrop('watch', 'changes', id, '--csv')).stdout).toMatch(/,before,.*\n.*,updated,.*,5000\n$/);
  await tooldrop('watch', 'pause', id);
  expect((await tooldrop('watch')).stdout).toMatch(/1h +paused +changed/);
});

it('switches MCP on, and adds, approves and revokes apps', async () => {
  const added = await tooldrop('clients', 'add', 'Helper', '--config');
  expect(added.stderr).toContain('MCP is off');
  const key = JSON.parse(added.stdout).mcpServers.tooldrop.env.TOOLDROP_APP_KEY;
  await tooldrop('clients', 'on');
  expect((await stack.api('GET', '/v1/tools', undefined, { key })).status).toBe(200);
  await tooldrop('clients', 'revoke', /Its id is ([\w-]+)/.exec(added.stderr)![1]!);
  expect((await stack.api('GET', '/v1/tools', undefined, { key })).status).toBe(401);

  const asked = await stack.api(
    'POST',
    '/v1/client-requests',
    { name: 'Editor', grants: ['droplets', 'delete'] },
    { key: null },
  );
  expect((await tooldrop('clients', 'requests')).stdout).toMatch(/Editor +droplets, delete/);
  await tooldrop('clients', 'approve', asked.body.id, '--grants', 'droplets,watch');
  expect(JSON.parse((await tooldrop('clients', '--json')).stdout)).toMatchObject([{ grants: ['droplets', 'watch'] }]);
});

it('examines the installation, with its model', async () => {
  const env = { ...process.env, TOOLDROP_HOME: stack.home };
  const well = await runCli(['doctor'], env);
  expect(well).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +Chromium[^]*ok +Builds[^]*note +Model +off/),
  });
  expect(well.stdout).not.toContain(stack.key);
  const ill = await runCli(['doctor'], { ...env, TOOLDROP_CHROMIUM: '/missing', TOOLDROP_API_KEY: 'wrong' });
  expect(ill).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/problem +Chromium[^]*problem +API .*unauthorized/),
  });
});

it('has a method in the client for each route, and for no other', async () => {
  const sent = new Set<string>();
  const client = new Client({
    url: '',
    fetch: async (url, { method }) => {
      sent.add(`${method} ${url.split('?')[0]}`);
      return new Response('{}');
    },
  });
  const groups = [
    ...Object.values(client),
    client.watches.deliveries('ID'),
    client.webhook.deliveries(),
    client.ownWebhook.deliveries(),
  ];
  for (const group of groups.filter(({ constructor }) => constructor.name.endsWith('Routes'))) {
    const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(group)).filter((name) => name !== 'constructor');
    const id = group === client.files ? '/v1/files/ID' : 'ID';
    for (const name of methods) await group[name](id, 'ID');
  }
  const { paths } = (await stack.api('GET', '/openapi.json')).body as { paths: Record<string, object> };
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, 'ID')}`),
  );
  expect([...sent].sort()).toEqual(routes.filter((route) => !route.endsWith(' /mcp')).sort());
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
  const withPassword = await tooldrop('login', 'add', shop.origin, '--username', 'ines', '--password', 'hunter2');
  expect(withPassword).toEqual(failure(2, 'No option takes a secret'));
  expect(withPassword.stderr).not.toContain('hunter2');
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

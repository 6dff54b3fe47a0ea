import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type DemoShop, listOrdersBuild, orderRows, productRows, startDemoShop } from '#demo-shop';
import { packageFolder } from '../../apps/cli/src/settings.js';
import { approveApp, expectProblem } from '../fixtures/api.js';
import { callTool, connectMcp, failure, toolNames } from '../fixtures/mcp.js';
import { writeModule } from '../fixtures/modules.js';
import { ordersToolFile } from '../fixtures/shop-tools.js';
import { runCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';

let shop: DemoShop;
let scratch: string;

const install = (body: object) => stack.api('POST', '/v1/droplets', body);
const switchOn = (id: string) => stack.api('PATCH', `/v1/droplets/${id}`, { enabled: true });
const run = (tool: string, input = {}) => stack.api('POST', `/v1/tools/droplet_${tool}/run`, { input });

beforeAll(async () => {
  shop = await startDemoShop();
  scratch = join(stack.home, 'scratch');
  mkdirSync(scratch);
});
afterAll(() => shop?.close());

describe('the droplets that ship', () => {
  it('let an app find World Clock, switch it on, use it and switch it off', async () => {
    const client = await connectMcp(stack.url, await approveApp(stack, 'droplets', 'delete'));
    const clock = (name: string, given = {}) => callTool(client, `droplet_world-clock_${name}`, given);
    const found = await callTool(client, 'droplet_search_store', { query: 'the time in other cities' });
    expect(found.json.droplets[0]).toMatchObject({ id: 'world-clock', enabled: false, status: 'off' });
    expect(await clock('list_cities')).toMatchObject(failure(/droplet_set_enabled/));

    await callTool(client, 'droplet_set_enabled', { id: 'world-clock', enabled: true });
    expect(await toolNames(client, 'droplet_world-clock_')).toEqual(['list_cities', 'add_city', 'remove_city']);
    for (const city of ['são paulo', 'Mumbai', 'MUMBAI']) await clock('add_city', { city });
    expect(await clock('add_city', { city: 'Atlantis' })).toMatchObject(failure(/invalid_input.*timeZone/));
    const [id] = /[\da-f-]{36}/.exec((await clock('remove_city', { city: 'Sao Paulo' })).text)!;
    await stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve' });
    const shown = await callTool(client, 'droplet_run_action', { droplet: 'world-clock', title: 'Show the times' });
    expect(shown.json.cities).toEqual([{ city: 'Mumbai', timeZone: 'Asia/Kolkata', time: expect.stringMatching(/:/) }]);

    await callTool(client, 'droplet_set_enabled', { id: 'world-clock', enabled: false });
    expect(await toolNames(client, 'droplet_world-clock_')).toEqual([]);
  });

  it('let only the operator bring back a module that was uninstalled', async () => {
    const app = await approveApp(stack, 'droplets');
    const switchAsApp = (enabled: boolean) => stack.api('PATCH', '/v1/droplets/world-clock', { enabled }, app);
    await stack.api('DELETE', '/v1/droplets/world-clock');
    expect((await switchAsApp(false)).body).toMatchObject({ isInstalled: false });
    expectProblem(await switchAsApp(true), 403, 'forbidden', /not installed/);
    expect((await stack.api('GET', '/v1/droplets')).body.items).toEqual([]);
    expect((await switchOn('world-clock')).body).toMatchObject({ isInstalled: true, status: 'running' });
    expect((await switchAsApp(false)).body).toMatchObject({ isInstalled: true, enabled: false });
  });

  it("let only the operator install the demo shop's, whose recipes fit the shop", async () => {
    const app = await approveApp(stack, 'droplets');
    const { body: store } = await stack.api('GET', '/v1/store?query=orders', undefined, app);
    expect(store.items).toMatchObject([{ id: 'demo-shop', isInstalled: false }]);
    expectProblem(await stack.api('PATCH', '/v1/droplets/demo-shop', { enabled: true }, app), 403, 'forbidden');
    expect((await switchOn('demo-shop')).body).toMatchObject({ isInstalled: true, enabled: true });

    const shipped = readFileSync(join(packageFolder, 'droplets/demo-shop.json'), 'utf8');
    await install({ file: JSON.parse(shipped.replaceAll('http://127.0.0.1:4750', shop.origin)), replace: true });
    const [orders, products] = [
      await run('demo-shop_list_orders', { status: 'shipped' }),
      await run('demo-shop_search_products', { query: 'basil' }),
    ];
    expect(orders.body.result).toEqual(orderRows(shop.orders, 'shipped'));
    expect(products.body.result).toEqual(productRows(shop.products, 'basil'));
  });
});

describe('installing', () => {
  it('takes back the file that was exported, switched off', async () => {
    const { body: file } = await stack.api('GET', '/v1/droplets/demo-shop/export');
    const taken = await install({ file });
    expectProblem(taken, 409, 'conflict', /exists/);
    expect(taken.body.next).toMatch(/replace=true/);
    expect((await stack.api('DELETE', '/v1/droplets/demo-shop')).status).toBe(204);
    expectProblem(await stack.api('GET', '/v1/droplets/demo-shop'), 404, 'not_found');
    expect((await install({ file })).body).toMatchObject({ kind: 'compiled', enabled: false, tools: { length: 2 } });
    expect((await stack.api('GET', '/v1/droplets/demo-shop/export')).body).toEqual(file);
  });

  it("drops the tools that a droplet's new file lacks, but none for a single tool's", async () => {
    const { tool } = ordersToolFile(shop.origin);
    const head = { format: 1, droplet: 'pruned' };
    const namesAfter = async (file: object) => {
      await install({ file: { ...head, ...file }, replace: true });
      const { body } = await stack.api('GET', '/v1/droplets/pruned/export');
      return body.tools.map(({ name }: { name: string }) => name);
    };
    expect(await namesAfter({ tools: [{ name: 'one', tool }] })).toEqual(['one']);
    expect(await namesAfter({ name: 'two', tool })).toEqual(['one', 'two']);
    expect(await namesAfter({ tools: [{ name: 'two', tool }] })).toEqual(['two']);
  });

  it('installs nothing of a file with one bad tool', async () => {
    const { tool } = ordersToolFile(shop.origin);
    const tools = [
      { name: 'good', tool },
      { name: 'bad', tool: { ...tool, recipe: {} } },
    ];
    expectProblem(await install({ file: { format: 1, droplet: 'half', tools } }), 422, 'invalid_recipe', /^bad: /);
    expectProblem(await stack.api('GET', '/v1/droplets/half'), 404, 'not_found');
  });

  it('refuses what is no module, and shows the operator such a folder of the home', async () => {
    expectProblem(await install({}), 422, 'invalid_input', /folder or a file/);
    expectProblem(await install({ folder: 'here' }), 422, 'invalid_input', /absolute/);
    expectProblem(await install({ folder: scratch }), 422, 'invalid_input', /droplet.json is not in/);
    const refusals = [
      [{ id: 'Bad_Id' }, /id must be/],
      [{ minAPI: '2' }, /needs droplet API 2/],
      [{ main: '../x' }, /no file/],
      [{ permissions: { read: ['/srv/*'] } }, /permissions.*no \*/],
    ] as const;
    for (const [manifest, cause] of refusals) {
      expectProblem(await install({ folder: writeModule(scratch, 'bad', '', manifest) }), 422, 'invalid_input', cause);
    }
    writeModule(join(stack.home, 'droplets'), 'untitled', '', { title: '' });
    const search = async (app = {}) => (await stack.api('GET', '/v1/store?query=untitled', undefined, app)).body.items;
    expect(await search()).toMatchObject([{ problem: expect.stringMatching(/title is empty/) }]);
    expect(await search(await approveApp(stack, 'droplets'))).toEqual([]);
  });

  it("keeps a module's id from a site's tools, and theirs from a module", async () => {
    const build = { ...listOrdersBuild(shop.origin), droplet: 'world-clock' };
    expectProblem(await stack.api('POST', '/v1/builds', build), 409, 'conflict', /module/);
    const file = ordersToolFile(shop.origin, 'world-clock');
    expectProblem(await stack.api('POST', '/v1/tools/import', file), 409, 'conflict', /module/);
    expectProblem(await install({ file, replace: true }), 409, 'conflict');
    expectProblem(await install({ folder: writeModule(scratch, 'demo-shop', ''), replace: true }), 409, 'conflict');
  });

  it('runs the new code of a replaced module, but not for a call that waited for approval', async () => {
    const version = (word: string) =>
      writeModule(
        scratch,
        'wiper',
        `export default offering({ wipe: () => 1, say: () => '${word}' }, { wipe: { isDestructive: true } });`,
      );
    await install({ folder: version('old') });
    await switchOn('wiper');
    const { id } = (await run('wiper_wipe')).body.approval;
    expect((await install({ folder: version('new'), replace: true })).body).toMatchObject({
      enabled: true,
      version: 2,
    });
    expect((await run('wiper_say')).body.result).toBe('new');
    expectProblem(await stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve' }), 409, 'conflict');
  });
});

it('takes a reader of docs/droplets.md from nothing to a working droplet', async () => {
  const env = { ...process.env, TOOLDROP_URL: stack.url, TOOLDROP_API_KEY: stack.key };
  const cli = async (...args: string[]) => {
    const { code, stdout, stderr } = await runCli(args, env);
    expect(code, stderr).toBe(0);
    return stdout + stderr;
  };
  const folder = join(scratch, 'notes');
  await cli('droplets', 'new', 'notes', '--folder', folder);
  const guide = readFileSync(join(packageFolder, 'docs/droplets.md'), 'utf8');
  const source = readFileSync(join(folder, 'index.mjs'), 'utf8');
  expect(guide).toContain(source);

  writeFileSync(join(folder, 'index.mjs'), source.replace('mcpTools: [', "mcpTools: [{ name: 'No' },"));
  const manifest = JSON.parse(readFileSync(join(folder, 'droplet.json'), 'utf8'));
  writeFileSync(
    join(folder, 'droplet.json'),
    JSON.stringify({ ...manifest, permissions: { read: [packageFolder + '/docs'] } }),
  );
  await cli('droplets', 'install', folder);
  expect(await cli('droplets', 'on', 'notes', '--agree')).toMatch(
    /tool: droplet_notes_add_note.*left out: the tool "No"/s,
  );
  expect(JSON.parse(await cli('run', 'droplet_notes_add_note', '--input', 'text=Hi'))).toEqual({ notes: ['Hi'] });
  expect(await cli('droplets', 'run-action', 'notes', 'Count the notes')).toBe('Notes kept: 1\n');
  expect(await cli('droplets', 'search', 'short', 'notes')).toMatch(/^notes +module +on /m);

  await cli('droplets', 'uninstall', 'notes');
  expect(existsSync(join(stack.home, 'droplets/notes'))).toBe(false);
  expect((await install({ folder })).body).toMatchObject({ enabled: false, storage: { keys: 0 } });
});

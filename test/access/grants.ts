import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { approveApp, endOf, EVENTUALLY, importTool } from '../fixtures/api.js';
import { type Board, boardLogin, boardToolFile, startBoard } from '../fixtures/board.js';
import { startReceiver } from '../fixtures/watching.js';
import { stack } from '../support/shared-stack.js';

type Outcome = 'runs' | 'asks' | 'no';
type App = { id: string; key: string };

const ALL_GRANTS = ['droplets', 'delete', 'build', 'watch'];
const READ = 'droplet_board_read';
const TOOLS = [READ, 'droplet_board_write', 'droplet_board_destroy', 'droplet_bell_ring', 'droplet_bell_melt'];

let board: Board;

const read = async (path: string) => (await stack.api('GET', path)).body;
const setRights = (rights: object) => (app: App) => stack.api('PATCH', `/v1/clients/${app.id}`, rights);
const without = (grant: string) => setRights({ grants: ALL_GRANTS.filter((each) => each !== grant) });
const switchMcp = (mcp: boolean) => stack.api('PATCH', '/v1/settings', { mcp });
const switchDroplets = (enabled: boolean) =>
  Promise.all(['board', 'bell'].map((id) => stack.api('PATCH', `/v1/droplets/${id}`, { enabled })));

/** A module whose every task tells the board that it ran. */
function writeBell(folder: string): void {
  const manifest = { id: 'bell', title: 'Bell', summary: 'Rings.', minAPI: '1.21.0', main: 'index.mjs' };
  const tool = (name: string) => ({ name, title: name, summary: name, inputSchema: { type: 'object' } });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'droplet.json'), JSON.stringify(manifest));
  writeFileSync(
    join(folder, 'index.mjs'),
    `const run = async () => (await fetch('${board.origin}/bell')).text();
    const mcpTools = ${JSON.stringify([tool('ring'), { ...tool('melt'), isDestructive: true }])};
    export default { mcpTools, performMCPTool: run, actions: [{ title: 'Ring', run }] };`,
  );
}

beforeAll(async () => {
  board = await startBoard();
  const login = (await stack.api('POST', '/v1/logins', boardLogin(board.origin, 'ines'))).body.id;
  for (const kind of ['read', 'write', 'destroy'] as const) {
    await importTool(stack, boardToolFile(board.origin, kind), `?login=${login}`);
  }
  writeBell(join(stack.home, 'droplets/bell'));
  await switchDroplets(true);
  await vi.waitFor(async () => expect((await read('/v1/tools')).items).toHaveLength(TOOLS.length), EVENTUALLY);
});
afterAll(() => board?.close());

/** Judges by what the site saw and what the operator is asked, and holds the answer to that. */
async function outcomeOf(attempt: () => Promise<boolean>): Promise<Outcome> {
  const newestApproval = async () => (await read('/v1/approvals?limit=1')).items[0]?.id;
  const [requests, approval] = [board.requests.length, await newestApproval()];
  const hasSucceeded = await attempt().catch(() => false);
  expect(hasSucceeded).toBe(board.requests.length > requests);
  return hasSucceeded ? 'runs' : (await newestApproval()) === approval ? 'no' : 'asks';
}

/** Makes a watch, and waits for its first run. */
async function startWatch(app: App, order: object = {}): Promise<string | undefined> {
  const { status, body } = await stack.api('POST', '/v1/watches', { tool: READ, cron: '0 0 1 1 *', ...order }, app);
  if (status !== 201) return undefined;
  onTestFinished(async () => void (await stack.api('DELETE', `/v1/watches/${body.id}`)));
  await expect.poll(() => read(`/v1/watches/${body.id}`), EVENTUALLY).toHaveProperty('lastRun');
  return body.id;
}

async function runWatch(id: string | undefined): Promise<boolean> {
  const lastRun = async () => (await read(`/v1/watches/${id}`)).lastRun;
  const before = await lastRun();
  if (!before) return false;
  await stack.api('POST', `/v1/watches/${id}/run`);
  await expect.poll(lastRun, EVENTUALLY).not.toEqual(before);
  return (await lastRun()).outcome !== 'failed';
}

// prettier-ignore
const TABLE: [string, (app: App) => Promise<unknown>, ...Outcome[]][] = [
  // A site's tools, a module's tools, and then:                     read    write   destroy tool    destroy action  watch
  ['every grant',           setRights({}),                           'runs', 'asks', 'asks', 'runs', 'asks', 'runs', 'runs'],
  ['no "delete"',           without('delete'),                       'runs', 'asks', 'no',   'runs', 'no',   'runs', 'runs'],
  ['no "watch"',            without('watch'),                        'runs', 'asks', 'asks', 'runs', 'asks', 'runs', 'no'],
  ['no "droplets"',         without('droplets'),                     'no',   'no',   'no',   'no',   'no',   'no',   'no'],
  ['only the site',         setRights({ droplets: ['board'] }),      'runs', 'asks', 'asks', 'no',   'no',   'no',   'runs'],
  ['only the module',       setRights({ droplets: ['bell'] }),       'no',   'no',   'no',   'runs', 'asks', 'runs', 'no'],
  ['only its own logins',   setRights({ isHeldToLogins: true }),     'no',   'no',   'no',   'runs', 'asks', 'runs', 'no'],
  ['MCP switched off',      () => switchMcp(false),                  'no',   'no',   'no',   'no',   'no',   'no',   'no'],
  ['a revoked key',         (app) => stack.api('DELETE', `/v1/clients/${app.id}`),
                                                                     'no',   'no',   'no',   'no',   'no',   'no',   'no'],
  ['droplets switched off', () => switchDroplets(false),             'no',   'no',   'no',   'no',   'no',   'no',   'no'],
];

it.each(TABLE)('an app with %s is treated alike on every way in', async (_, change, ...expected) => {
  const [ofTools, [ofAction, ofWatch]] = [expected.slice(0, TOOLS.length), expected.slice(TOOLS.length)];
  // The session and the watch are older than the change, which must hold for them too.
  const app = await approveApp(stack, ...ALL_GRANTS);
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${app.key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', stack.url), { requestInit }));
  onTestFinished(async () => void (await Promise.all([client.close(), switchDroplets(true)])));
  const watch = await startWatch(app);
  await change(app);

  const mcp = async (name: string, given: object) =>
    !(await client.callTool({ name, arguments: { ...given } })).isError;
  const rest = async (path: string, body: object) => (await stack.api('POST', path, body, app)).status === 200;
  const ways = {
    MCP: mcp,
    run_tool: (name: string, input: object) => mcp('run_tool', { name, input }),
    REST: (name: string, input: object) => rest(`/v1/tools/${name}/run`, { input }),
  };
  for (const [way, call] of Object.entries(ways)) {
    const outcomes: Outcome[] = [];
    for (const name of TOOLS) outcomes.push(await outcomeOf(() => call(name, { text: way })));
    expect(outcomes, way).toEqual(ofTools);
  }

  const listings = {
    MCP: await client.listTools().catch(() => []),
    find_tool: await client.callTool({ name: 'find_tool', arguments: { query: 'droplet board bell' } }).catch(() => []),
    REST: (await stack.api('GET', '/v1/tools', undefined, app)).body,
  };
  for (const [way, listing] of Object.entries(listings)) {
    const listed = TOOLS.map((name) => JSON.stringify(listing).includes(name));
    expect(listed, `listed over ${way}`).toEqual(ofTools.map((outcome) => outcome !== 'no'));
  }

  const action = { droplet: 'bell', title: 'Ring' };
  expect(await outcomeOf(() => mcp('droplet_run_action', action))).toBe(ofAction);
  expect(await outcomeOf(() => ways.run_tool('droplet_run_action', action))).toBe(ofAction);
  expect(await outcomeOf(() => rest('/v1/droplets/bell/actions', { title: 'Ring' }))).toBe(ofAction);

  expect(await outcomeOf(() => runWatch(watch))).toBe(ofWatch);
  expect(await outcomeOf(async () => (await startWatch(app)) !== undefined)).toBe(ofWatch);
  for (const tool of TOOLS.slice(1)) {
    expect(await outcomeOf(() => mcp('create_watch', { tool, input: { text: 'x' }, every: '1h' })), tool).toBe('no');
  }
});

it("holds back a watch's event while its app is shut out", async () => {
  const app = await approveApp(stack, ...ALL_GRANTS);
  const receiver = await startReceiver();
  // An app may send only to a private address that the operator uses.
  await startWatch({ id: '', key: stack.key }, { webhook: receiver.url });
  const watch = await startWatch(app, { webhook: receiver.url });
  const delivery = async () => (await read(`/v1/watches/${watch}/deliveries`)).items[0];

  // The first attempt fails, and the app is shut out before the second.
  receiver.answer = () => switchMcp(false).then(() => 503);
  board.news = ', there is news';
  await stack.api('POST', `/v1/watches/${watch}/run`);
  await expect.poll(async () => JSON.stringify(await delivery()), EVENTUALLY).toMatch(/MCP is switched off/);
  expect(receiver.requests).toHaveLength(1);

  receiver.answer = () => 204;
  await switchMcp(true);
  await expect.poll(delivery, EVENTUALLY).toMatchObject({ status: 'delivered' });
  expect(receiver.requests).toHaveLength(2);
});

it('ends the build of an app that has lost the grant, before it visits the site', async () => {
  const app = await approveApp(stack, ...ALL_GRANTS);
  await stack.kill('worker');
  const seen = board.requests.length;
  const { body: job } = await stack.api('POST', '/v1/builds', { url: board.origin, task: 'List the messages.' }, app);
  await without('build')(app);
  await stack.start('worker');
  expect(await endOf(stack, job.id)).toMatchObject({ status: 'failed', error: { code: 'forbidden' } });
  expect(board.requests).toHaveLength(seen);
});

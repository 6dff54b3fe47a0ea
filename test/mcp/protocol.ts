import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { request } from 'undici';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { type DemoShop, orderRows, startDemoShop } from '#demo-shop';
import { MAX_SESSIONS_PER_APP } from '../../apps/api/src/mcp/mcp-sessions.js';
import { approveApp, EVENTUALLY, expectProblem, importTool } from '../fixtures/api.js';
import { callTool, connectMcp, failure, toolNames } from '../fixtures/mcp.js';
import { startModule } from '../fixtures/modules.js';
import { ordersToolFile } from '../fixtures/shop-tools.js';
import { stack } from '../support/shared-stack.js';

const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
const HELLO = {
  ...PING,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
};

let shop: DemoShop;
let name: string;

const connect = (app: { key: string }, query?: string) => connectMcp(stack.url, app, query);
const post = (key: string, message: object, headers = {}) =>
  stack.api('POST', '/mcp', message, { key, headers: { accept: 'application/json, text/event-stream', ...headers } });
const openSession = async (key: string) => ({
  'mcp-session-id': (await post(key, HELLO)).headers.get('mcp-session-id'),
});

beforeAll(async () => {
  shop = await startDemoShop();
  name = await importTool(stack, ordersToolFile(shop.origin));
});
afterEach(() => void (shop.latencyMs = 0));
afterAll(() => shop?.close());

it('is off until it is switched on', async () => {
  const { body: app } = await stack.api('POST', '/v1/clients', { name: 'Early', grants: ['droplets'] });
  await expect(connect(app)).rejects.toThrow(/MCP is switched off/);
});

it("takes neither the operator's key, an unknown key, nor an app without the grant", async () => {
  await expect(connect(await approveApp(stack, 'build'))).rejects.toThrow(/lacks the grant/);
  await expect(connect(stack)).rejects.toThrow(/never the operator's/);
  await expect(connect({ key: 'unknown' })).rejects.toThrow(/unauthorized/);
});

it('lists a tool with its schemas, and answers with structured content and the same as text', async () => {
  const client = await connect(await approveApp(stack, 'droplets'));
  const { summary, inputSchema, outputSchema } = ordersToolFile(shop.origin).tool;
  expect((await client.listTools()).tools.find((tool) => tool.name === name)).toMatchObject({
    description: summary,
    inputSchema,
    outputSchema: { type: 'object', properties: { result: outputSchema } },
    annotations: { readOnlyHint: true, destructiveHint: false },
  });

  const { structuredContent, content } = await client.callTool({ name, arguments: { status: 'open' } });
  expect(structuredContent).toMatchObject({ result: orderRows(shop.orders, 'open'), meta: { version: 1 } });
  expect(content).toEqual([{ type: 'text', text: JSON.stringify(structuredContent) }]);
});

it("takes a limit and fields, under another name where the tool's own input has theirs", async () => {
  const file = ordersToolFile(shop.origin, 'clash');
  Object.assign(file.tool.inputSchema.properties!, { limit: { type: 'string' } });
  Object.assign(file.tool.outputSchema.items!, { required: ['id', 'total'] });
  const clashing = await importTool(stack, file);
  onTestFinished(async () => void (await stack.api('DELETE', `/v1/tools/${clashing}`)));
  const client = await connect(await approveApp(stack, 'droplets'));
  const { inputSchema } = (await client.listTools()).tools.find((tool) => tool.name === clashing)!;
  expect(Object.keys(inputSchema.properties!)).toEqual(['status', 'limit', '_limit', 'fields', 'maxAge']);

  const call = (tool: string, given: object) =>
    client.callTool({ name: tool, arguments: { status: 'open', ...given } });
  const first = {
    structuredContent: { result: [{ id: orderRows(shop.orders, 'open')[0]!.id }], meta: { hasMore: true } },
  };
  expect(await call(name, { limit: 1, fields: ['id'] })).toMatchObject(first);
  expect(await call(clashing, { limit: 'high', _limit: 1, fields: ['id'] })).toMatchObject(first);
  expect(await call(name, { fields: 'id' })).toMatchObject({ isError: true });
});

it('answers an error as a failed call that names the droplet', async () => {
  const client = await connect(await approveApp(stack, 'droplets'));
  expect(await callTool(client, name)).toMatchObject(failure(/droplet shop failed \(invalid_input\).*status/));
  expect(await callTool(client, 'nothing')).toMatchObject(failure(/unknown_tool/));
});

it('cancels a call that the client gives up', async () => {
  const app = await approveApp(stack, 'droplets');
  const client = await connect(app);
  shop.latencyMs = 3000;
  const seen = shop.requests.length;
  const giveUp = new AbortController();
  const call = client.callTool({ name, arguments: { status: 'open' } }, undefined, { signal: giveUp.signal });
  await expect.poll(() => shop.requests.length, EVENTUALLY).toBeGreaterThan(seen);
  giveUp.abort();
  await expect(call).rejects.toThrow();
  await expect
    .poll(async () => (await stack.api('GET', '/v1/runs')).body.items[0], EVENTUALLY)
    .toMatchObject({ via: 'mcp', client: app.id, error: { code: 'cancelled' } });
});

it('answers a call in plain JSON unless it asks for progress, and ends a cancelled one without an answer', async () => {
  const { key } = await approveApp(stack, 'droplets');
  const session = await openSession(key);
  const call = (more = {}, headers = {}) => {
    const params = { name, arguments: { status: 'open' }, ...more };
    return post(key, { jsonrpc: '2.0', id: 7, method: 'tools/call', params }, { ...session, ...headers });
  };
  expect((await call()).body).toMatchObject({
    id: 7,
    result: { structuredContent: { result: orderRows(shop.orders, 'open') } },
  });
  expect((await call({ _meta: { progressToken: 1 } })).headers.get('content-type')).toBe('text/event-stream');
  expect((await call({ arguments: 5 })).body).toContain('"id":7,"error":');
  expect((await call({}, { 'mcp-protocol-version': '1999-01-01' })).status).toBe(400);

  shop.latencyMs = 3000;
  const seen = shop.requests.length;
  const running = call();
  await expect.poll(() => shop.requests.length, EVENTUALLY).toBeGreaterThan(seen);
  expect((await call()).body.error.message).toContain('same id');
  await post(key, { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 7 } }, session);
  expect((await running).headers.get('content-type')).toBe('text/event-stream');
});

it('tells an open session when its tools change', async () => {
  const client = await connect(await approveApp(stack, 'droplets'));
  const onChange = vi.fn();
  client.setNotificationHandler(ToolListChangedNotificationSchema, onChange);
  // The client opens its stream for notifications in the background, so the first change can come too early.
  await vi.waitFor(async () => {
    await importTool(stack, ordersToolFile(shop.origin, 'added'), '?replace=true');
    expect(onChange).toHaveBeenCalled();
  }, EVENTUALLY);
  const listed = async () => (await client.listTools()).tools.map((tool) => tool.name);
  expect(await listed()).toContain('droplet_added_orders');

  await stack.api('PATCH', '/v1/droplets/added', { enabled: false });
  expect(await listed()).not.toContain('droplet_added_orders');
  expect(await client.callTool({ name: 'droplet_added_orders' })).toMatchObject({ isError: true });
});

it('shuts an open session when its grant is taken away', async () => {
  const app = await approveApp(stack, 'droplets');
  const client = await connect(app);
  await stack.api('PATCH', `/v1/clients/${app.id}`, { grants: [] });
  await expect(client.listTools()).rejects.toThrow(/forbidden/);
});

it('ties a session to its key, and ends it on request', async () => {
  const [owner, other] = [await approveApp(stack, 'droplets'), await approveApp(stack, 'droplets')];
  const session = await openSession(owner.key);
  expectProblem(await post(other.key, PING, session), 404, 'not_found');
  expectProblem(await post(owner.key, PING), 400, 'invalid_input', /initialize/);
  expect((await post(owner.key, PING, session)).status).toBe(200);

  await stack.api('DELETE', '/mcp', undefined, { key: owner.key, headers: session as Record<string, string> });
  expectProblem(await post(owner.key, PING, session), 404, 'not_found');
});

it("makes room among an app's own sessions", async () => {
  const [greedy, other] = [await approveApp(stack, 'droplets'), await approveApp(stack, 'droplets')];
  const [othersSession, oldest] = [await openSession(other.key), await openSession(greedy.key)];
  for (let count = 0; count < MAX_SESSIONS_PER_APP * stack.urls.length; count++) await openSession(greedy.key);
  expect((await post(greedy.key, PING, oldest)).status).toBe(404);
  expect((await post(other.key, PING, othersSession)).status).toBe(200);
});

it('refuses a page of another origin', async () => {
  const { key } = await approveApp(stack, 'droplets');
  expectProblem(await post(key, HELLO, { origin: 'https://localhost.example' }), 403, 'forbidden', /origin/);
  expect((await post(key, HELLO, { origin: stack.url })).status).toBe(200);
});

it('refuses a name that is not its own as the Host', async () => {
  const { key } = await approveApp(stack, 'droplets');
  const headers = { authorization: `Bearer ${key}`, host: 'rebound.example' };
  const { statusCode, body } = await request(`${stack.url}/mcp`, {
    method: 'POST',
    headers,
    body: JSON.stringify(HELLO),
  });
  expect([statusCode, await body.text()]).toEqual([403, expect.stringContaining('TOOLDROP_MCP_HOSTS')]);
});

it('lists its own tools by grant, each with a title and annotations', async () => {
  const own = async (...grants: string[]) =>
    (await (await connect(await approveApp(stack, 'droplets', ...grants))).listTools()).tools.filter(
      (tool) => !/^droplet_(shop|added)_/.test(tool.name),
    );
  const basic = ['find_tool', 'run_tool', 'droplet_search_store', 'droplet_set_enabled', 'droplet_run_action'];
  expect((await own()).map((tool) => tool.name)).toEqual([
    ...basic,
    'get_job',
    'run_batch',
    'get_batch_results',
    'steer_batch',
    'get_page',
  ]);
  const all = await own('build', 'watch');
  const granted = ['build_tool', 'resume_build', 'correct_tool', 'answer_question', 'create_watch', 'delete_watch'];
  expect(all.map((tool) => tool.name)).toEqual(expect.arrayContaining(granted));
  for (const tool of all)
    expect(tool).toMatchObject({ title: expect.any(String), annotations: { readOnlyHint: expect.any(Boolean) } });
});

it('lists only two tools in compact mode, through which the others are found and run', async () => {
  const client = await connect(await approveApp(stack, 'droplets'), '?mode=compact');
  expect(await toolNames(client)).toEqual(['find_tool', 'run_tool']);
  const find = async (query: string) => (await callTool(client, 'find_tool', { query })).json.tools[0];
  expect(await find('which orders are open')).toMatchObject({ name, inputSchema: { required: ['status'] } });
  expect(await find('search the store')).toMatchObject({ name: 'droplet_search_store' });

  const run = (given: Record<string, unknown>) => callTool(client, 'run_tool', given);
  expect((await run({ name, input: { status: 'open' }, limit: 1 })).json.result).toHaveLength(1);
  expect((await run({ name: 'droplet_search_store', input: { query: 'clock' } })).text).toContain('world-clock');
  expect(await run({ name: 'build_tool', input: {} })).toMatchObject(failure(/lacks the grant "build"/));
  await expect(connect(await approveApp(stack, 'droplets'), '?mode=tiny')).rejects.toThrow(/compact/);
});

it('gives a large result in pages that say so, from one run and to one app', async () => {
  const source = `let runs = 0;
    export default offering({
      rows: () => (runs++, Array.from({ length: 900 }, (_, index) => ({ index, runs }))),
      text: () => 'a' + '𝄞'.repeat(3000),
    }, { rows: { outputSchema: { type: 'array' } } });`;
  await startModule(stack, 'large', source);
  const client = await connect(await approveApp(stack, 'droplets'));
  await client.listTools(); // from here on the client checks results against their schemas
  let { json: page } = await callTool(client, 'droplet_large_rows');
  expect(page.meta).toMatchObject({ hasMore: true, page: { total: 900, notice: expect.stringMatching(/get_page/) } });
  const other = await connect(await approveApp(stack, 'droplets'));
  expect(await callTool(other, 'get_page', { cursor: page.meta.page.next })).toMatchObject(failure(/not_found/));
  const rows = [...page.result];
  while (page.meta.page.next) {
    page = (await callTool(client, 'get_page', { cursor: page.meta.page.next })).json;
    rows.push(...page.result);
  }
  expect(rows).toEqual(Array.from({ length: 900 }, (_, index) => ({ index, runs: 1 })));

  const [start, notice] = (await callTool(client, 'droplet_large_text')).texts;
  const { texts } = await callTool(client, 'get_page', JSON.parse(/\{.*\}/.exec(notice!)![0]));
  expect([start, texts[0]]).toEqual([`a${'𝄞'.repeat(2499)}`, '𝄞'.repeat(501)]);
});

it('makes, reads, changes and deletes a watch', async () => {
  const client = await connect(await approveApp(stack, 'droplets', 'watch'));
  await client.listTools();
  const { json: watch } = await callTool(client, 'create_watch', {
    tool: name,
    input: { status: 'open' },
    every: '1h',
  });
  const { id } = watch;
  expect(watch).toMatchObject({ tool: name, secret: expect.stringMatching(/^whsec_/) });
  expect((await callTool(client, 'change_watch', { id, every: '2h' })).json.every).toBe('2h');
  expect((await callTool(client, 'control_watch', { id, command: 'pause' })).json.status).toBe('paused');
  expect((await callTool(client, 'list_watches')).json.items).toMatchObject([{ id }]);
  expect((await callTool(client, 'get_watch_changes', { id })).json).toEqual({ items: [] });
  await callTool(client, 'delete_watch', { id });
  expect((await callTool(client, 'list_watches')).json.items).toEqual([]);
});

it('lists 32 tools of a droplet, and finds and runs the others', async () => {
  const names = Array.from({ length: 33 }, (_, index) => `orders_${10 + index}`);
  await Promise.all(names.map((each) => importTool(stack, ordersToolFile(shop.origin, 'crowd', each))));
  const client = await connect(await approveApp(stack, 'droplets'));
  const listed = (await toolNames(client)).filter((each) => each.startsWith('droplet_crowd_'));
  expect(listed).toEqual(names.slice(0, 32).map((each) => `droplet_crowd_${each}`));
  const found = await callTool(client, 'find_tool', { query: 'orders_42' });
  expect(JSON.stringify(found)).toContain('droplet_crowd_orders_42');
  const answer = await callTool(client, 'run_tool', { name: 'droplet_crowd_orders_42', input: { status: 'open' } });
  expect(answer.isError).toBeFalsy();
});

it("reports progress while it waits for a heal, and ends the wait with the heal's job", async () => {
  await stack.kill('worker'); // so that the heal cannot end
  shop.design = 'redesigned';
  const client = await connect(await approveApp(stack, 'droplets'));
  const onprogress = vi.fn();
  const answer = await client.callTool({ name, arguments: { status: 'open' } }, undefined, { onprogress });
  const [id] = /[\da-f-]{36}/.exec(onprogress.mock.calls[0]![0].message)!;
  expect(answer).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining(`get_job with {"id": "${id}"`) }],
  });
  expect((await callTool(client, 'get_job', { id })).json).toMatchObject({ kind: 'heal', status: 'running' });
});

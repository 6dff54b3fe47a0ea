import { join } from 'node:path';
import { Client as NextClient, StreamableHTTPClientTransport as NextHttp } from '@modelcontextprotocol/client';
import { StdioClientTransport as NextStdio } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { identify } from '../../apps/cli/src/processes/table.js';
import { packageFolder } from '../../apps/cli/src/settings.js';
import { APPLICABLE, CONFORMANCE_MODULE, NOT_APPLICABLE, runConformance } from '../conformance/suite.js';
import { approveApp, EVENTUALLY } from '../fixtures/api.js';
import { callTool, failure, toolNames } from '../fixtures/mcp.js';
import { startModule } from '../fixtures/modules.js';
import { oauth } from './oauth.js';
import { runCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';

const BRIDGE = [join(packageFolder, 'dist/apps/cli/src/main.js'), 'mcp'];
const ADD_CITY = { name: 'droplet_world-clock_add_city', arguments: { city: 'Lisbon' } };
const ADDED = { structuredContent: { cities: [{ timeZone: 'Europe/Lisbon' }] } };
const PATIENT = `export default offering({
  wait(_, { signal, storage, progress }) {
    progress('Waiting.');
    return new Promise((done) => (signal.onabort = () => done(storage.set('cancelled', true))));
  },
  pids: () => [process.pid, process.ppid],
  loop(_, { progress }) { progress('Looping.'); for (;;); },
  cancelled: (_, { storage }) => storage.get('cancelled'),
});`;

let key: string;

function bridge(env: Record<string, string>, ...args: string[]) {
  const settings = { TOOLDROP_URL: stack.url, TOOLDROP_HOME: stack.home, ...env };
  return { command: process.execPath, args: [...BRIDGE, ...args], env: settings, stderr: 'ignore' as const };
}

async function connectBridge(env: Record<string, string>, ...args: string[]) {
  const client = new Client({ name: 'Desk agent', version: '1' });
  const onChange = vi.fn();
  client.setNotificationHandler(ToolListChangedNotificationSchema, onChange);
  await client.connect(new StdioClientTransport(bridge(env, ...args)));
  onTestFinished(() => client.close());
  return { client, onChange };
}

beforeAll(async () => {
  ({ key } = await approveApp(stack, 'droplets'));
  await stack.api('PATCH', '/v1/droplets/world-clock', { enabled: true });
});

it('passes the conformance scenarios that apply', async () => {
  await startModule(stack, 'conformance', CONFORMANCE_MODULE);
  const scenarios = await runConformance(stack.url, key, join(stack.home, 'conformance'));
  const applicable = [...scenarios].filter(([name]) => !NOT_APPLICABLE.some((pattern) => pattern.test(name)));
  expect(applicable.map(([name]) => name).sort()).toEqual(APPLICABLE);
  for (const [name, checks] of applicable) {
    expect(checks.length, name).toBeGreaterThan(0);
    expect(
      checks.filter(({ status }) => status !== 'SUCCESS'),
      name,
    ).toEqual([]);
  }
});

async function connectNext(transport: string, options: object = {}) {
  const client = new NextClient({ name: 'test', version: '1' }, options);
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(
    transport === 'http'
      ? new NextHttp(new URL('/mcp', stack.url), { requestInit })
      : new NextStdio(bridge({ TOOLDROP_APP_KEY: key })),
  );
  onTestFinished(() => client.close());
  return client;
}

it.each(['http', 'stdio'])('serves @modelcontextprotocol/client 2 over %s', async (transport) => {
  const client = await connectNext(transport);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain(ADD_CITY.name);
  expect(await client.callTool(ADD_CITY)).toMatchObject(ADDED);
});

it.each(['http', 'stdio'])(
  'speaks 2026-07-28 over %s, with list changes, progress and cancellation',
  async (transport) => {
    const client = await connectNext(transport, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
    expect(await client.callTool(ADD_CITY)).toMatchObject(ADDED);
    const onChange = vi.fn();
    client.setNotificationHandler('notifications/tools/list_changed', onChange);
    await client.listen({ toolsListChanged: true });
    await startModule(stack, transport, PATIENT);
    await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), EVENTUALLY);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain(`droplet_${transport}_wait`);

    const giveUp = new AbortController();
    const options = { signal: giveUp.signal, onprogress: () => giveUp.abort() };
    await expect(client.callTool({ name: `droplet_${transport}_wait` }, options)).rejects.toThrow();
    await expect
      .poll(() => client.callTool({ name: `droplet_${transport}_cancelled` }), EVENTUALLY)
      .toMatchObject({ structuredContent: { result: true } });
  },
);

describe('OAuth', () => oauth(() => stack));

describe('tooldrop mcp', () => {
  it("ends with the reason when its key is refused, such as the operator's", async () => {
    const { code, stdout, stderr } = await runCli(['mcp'], { TOOLDROP_URL: stack.url, TOOLDROP_APP_KEY: stack.key });
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringMatching(/never the operator's/)]);
  });

  it("asks to be approved when it has no key, though the operator's is at hand, and keeps the one it gets", async () => {
    const { client, onChange } = await connectBridge({ TOOLDROP_API_KEY: stack.key });
    expect(await toolNames(client)).toEqual([]);
    expect(await callTool(client, 'find_tool')).toMatchObject(failure(/waits for the operator/));
    const { items } = (await stack.api('GET', '/v1/client-requests')).body;
    expect(items).toMatchObject([{ name: 'Desk agent', status: 'pending' }]);
    await stack.api('POST', `/v1/client-requests/${items[0].id}`, { decision: 'approve' });
    await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), EVENTUALLY);
    expect(await client.callTool(ADD_CITY)).toMatchObject(ADDED);

    expect(await toolNames((await connectBridge({}, '--compact')).client)).toEqual(['find_tool', 'run_tool']);
  });

  it('passes on list changes, progress and cancellation, and outlasts a killed API, which a frozen module does not', async () => {
    const { client, onChange } = await connectBridge({ TOOLDROP_APP_KEY: key });
    await startModule(stack, 'patient', PATIENT);
    await vi.waitFor(() => expect(onChange).toHaveBeenCalled(), EVENTUALLY);

    const call = (name: string, signal?: AbortSignal) => {
      const onprogress = vi.fn();
      const answer = client
        .callTool({ name: `droplet_patient_${name}` }, undefined, { signal, onprogress })
        .catch(String);
      return { answer, begun: vi.waitFor(() => expect(onprogress).toHaveBeenCalled(), EVENTUALLY) };
    };
    const giveUp = new AbortController();
    await call('wait', giveUp.signal).begun;
    giveUp.abort();
    await expect
      .poll(async () => (await callTool(client, 'droplet_patient_cancelled')).json.result, EVENTUALLY)
      .toBe(true);

    const [module, api] = (await callTool(client, 'droplet_patient_pids')).json.result;
    const { answer, begun } = call('loop');
    await begun;
    process.kill(api, 'SIGKILL'); // by its pid, since the supervisor would end its children too
    await expect.poll(() => identify(module) ?? identify(api), EVENTUALLY).toBeUndefined();
    expect(await answer).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/may or may not/) }] });
    await stack.start('api');
    expect(await client.callTool(ADD_CITY)).toMatchObject(ADDED);
  });
});

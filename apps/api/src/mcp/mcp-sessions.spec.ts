import { randomUUID } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import fastify from 'fastify';
import { NEVER } from 'rxjs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { McpController } from './mcp.controller.js';
import { MAX_SESSIONS_PER_APP, McpSessions } from './mcp-sessions.js';
import { plain } from './results.js';

const tools = {
  outline: () => [],
  list: (_: unknown, mode: string) => [{ name: mode, inputSchema: { type: 'object' } }],
  call: async (name: string) => plain(name),
};
const [app, other] = [randomUUID(), randomUUID()].map((id) => ({ kind: 'app', id }) as never);

/** A client of an API that `restart` leaves without its sessions. */
async function connect(name = 'agent') {
  const fresh = () => new McpSessions({ changes: NEVER } as never, tools as never, { changes: NEVER } as never);
  let sessions = fresh();
  const server = fastify({ forceCloseConnections: true });
  server.all('/mcp', (request, reply) =>
    new McpController({ host: '127.0.0.1', mcpHosts: [] } as never, {} as never, sessions, {} as never).handle(
      Object.assign(reply, { request: Object.assign(request, { caller: app }) }),
    ),
  );
  await server.listen({ port: 0, host: '127.0.0.1' });
  const url = new URL(`http://127.0.0.1:${(server.server.address() as AddressInfo).port}/mcp?mode=compact`);
  const [client, transport] = [new Client({ name, version: '1' }), new StreamableHTTPClientTransport(url)];
  await client.connect(transport);
  onTestFinished(async () => void (await Promise.all([client.close(), server.close()])));
  return {
    client,
    transport,
    id: transport.sessionId!,
    sessions: () => sessions,
    restart() {
      sessions.onModuleDestroy();
      sessions = fresh();
    },
  };
}

it('goes on after a restart, in its mode and for its own app alone, until it is ended', async () => {
  const { client, transport, id, sessions, restart } = await connect();
  restart();
  await expect(sessions().get(other, 'full', id)).rejects.toThrow('has ended');
  const answers = await Promise.all([
    client.listTools(),
    client.callTool({ name: 'quiet' }),
    client.callTool({ name: 'streamed' }, undefined, { onprogress: () => undefined }),
  ]);
  expect(answers).toMatchObject([{ tools: [{ name: 'compact' }] }, plain('quiet'), plain('streamed')]);
  expect(transport.sessionId).toBe(id);

  await transport.terminateSession();
  await expect(sessions().get(app, 'full', id)).rejects.toThrow('has ended');
});

it("does not take up the stdio bridge's session", async () => {
  const { client, restart } = await connect('tooldrop-stdio');
  await client.ping();
  restart();
  await expect(client.ping()).rejects.toThrow('has ended');
});

it('takes up a session that was dropped as idle, but not one that had to make room', async () => {
  const { sessions } = await connect();
  const open = () => sessions().open(other, 'full', 'agent');
  const idle = await open();
  vi.spyOn(idle, 'idleMs', 'get').mockReturnValue(Infinity);
  await open();
  const resumed = await sessions().get(other, 'full', idle.id);
  expect(resumed).not.toBe(idle);

  for (let count = 0; count < MAX_SESSIONS_PER_APP; count++) await open();
  await expect(sessions().get(other, 'full', idle.id)).rejects.toThrow('has ended');
});

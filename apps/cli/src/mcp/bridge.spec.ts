import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, it, onTestFinished } from 'vitest';
import { givenKey } from './app-key.js';
import { Bridge } from './bridge.js';
import { Upstream } from './upstream.js';

const GREETING = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {} },
  serverInfo: { name: 'a', version: '1' },
};

/** An app behind a bridge whose toolDrop keeps its session, but is too busy to list and breaks off each call. */
async function connectApp(): Promise<Client> {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = (await json(request)) as { id?: number; method: string };
    if (method === 'tools/call') return request.socket.destroy();
    if (method === 'tools/list') return response.writeHead(503).end();
    if (id === undefined) return response.writeHead(202).end();
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? GREETING : {} }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const upstream = new Upstream(new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`), givenKey('k'));
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const [app, ending] = [new Client({ name: 'app', version: '1' }), new AbortController()];
  await Promise.all([new Bridge(upstream).server.connect(theirs), app.connect(ours)]);
  void upstream.keepConnected(ending.signal);
  onTestFinished(async () => {
    ending.abort();
    await Promise.all([app.close(), upstream.close()]);
    server.close();
  });
  return app;
}

it('says that a call may have run when the connection broke after it had left', async () => {
  const { isError, content } = await (await connectApp()).callTool({ name: 'droplet_shop_send' });
  expect([isError, JSON.stringify(content)]).toEqual([true, expect.stringContaining('may or may not have run')]);
});

it('has the app ask again for a list that it could not get', async () => {
  const app = await connectApp();
  let isTold = false;
  app.setNotificationHandler(ToolListChangedNotificationSchema, () => void (isTold = true));
  expect(await app.listTools()).toEqual({ tools: [] });
  await expect.poll(() => isTold, { timeout: 20_000 }).toBe(true);
});

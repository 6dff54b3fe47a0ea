import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { McpSession } from './mcp-session.js';
import { isQuietCall } from './quiet-calls.js';

const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
const CALL = { jsonrpc: '2.0', id: 0, method: 'tools/call', params: { name: 'wait' } };

it.each([
  { jsonrpc: '1.0' },
  { id: null },
  { id: 1.5 },
  { params: null },
  { params: {} },
  { params: { name: 'wait', arguments: null } },
  { params: { name: 'wait', arguments: [] } },
  { params: { name: 'wait', _meta: null } },
  { params: { name: 'wait', _meta: { progressToken: 0 } } },
  { params: { name: 'wait', task: {} } },
])('leaves a call with %j to the SDK', (change) => {
  const request = { method: 'POST', headers } as never;
  expect(isQuietCall(request, CALL)).toBe(true);
  expect(isQuietCall(request, { ...CALL, ...change })).toBe(false);
});

it.each(['cancels it', 'hangs up', 'ends the session'])('stops a call when its client %s', async (what) => {
  const signals: AbortSignal[] = [];
  const tools = {
    outline: () => [],
    call: (_name, _given, { signal }) => (signals.push(signal), once(signal, 'abort')),
  };
  const session = new McpSession('one', { id: 'app' } as never, 'full', tools as never, () => undefined);
  await session.resume();
  const exchange = { requestId: '1', origin: '' };
  const server = createServer(async (request, response) => {
    await session.handle(request, response, await json(request), exchange);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const send = (method: string, body: object, signal?: AbortSignal) =>
    fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, {
      method,
      headers: { ...headers, 'mcp-session-id': 'one' },
      body: JSON.stringify(body),
      signal,
    });

  const hangUp = new AbortController();
  const answer = send('POST', CALL, hangUp.signal).then(
    (response) => response.text(),
    () => '',
  );
  await expect.poll(() => signals, { timeout: 10_000 }).toHaveLength(1);
  expect(signals[0].aborted).toBe(false);
  if (what === 'hangs up') hangUp.abort();
  else if (what === 'ends the session') await send('DELETE', {});
  else await send('POST', { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 0 } });
  expect(await answer).toBe('');
  await expect.poll(() => signals[0].aborted, { timeout: 10_000 }).toBe(true);
});

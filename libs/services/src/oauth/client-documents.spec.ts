import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { MockAgent } from 'undici';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Connections } from '#engine/net/http/connections';
import { ClientDocuments } from './client-documents.js';
import { clientOf, isSafeRedirect } from './oauth-client.js';

const ADDRESS = 'https://app.example/client.json';
const DOCUMENT = { client_id: ADDRESS, client_name: 'Desk', redirect_uris: ['http://127.0.0.1/callback'] };

/** The document is served once. */
function documentsWith(body: object | string, status = 200, headers = {}) {
  const agent = new MockAgent();
  agent.disableNetConnect();
  agent.get('https://app.example').intercept({ path: '/client.json' }).reply(status, body, { headers });
  return new ClientDocuments(agent);
}

it('reads a document, and keeps it unless it says not to', async () => {
  const client = { id: ADDRESS, name: 'Desk', redirectUris: DOCUMENT.redirect_uris };
  const kept = documentsWith(`\uFEFF${JSON.stringify(DOCUMENT)}`);
  expect([await kept.read(ADDRESS), await kept.read(ADDRESS)]).toEqual([client, client]);
  const fleeting = documentsWith(DOCUMENT, 200, { 'cache-control': 'no-store' });
  await fleeting.read(ADDRESS);
  await expect(fleeting.read(ADDRESS)).rejects.toThrow(/status 200/);
});

it.each([
  [{ client_id: 'https://other.example/client.json' }, /its own address/],
  [{ client_name: undefined }, /client_name/],
  [{ redirect_uris: [] }, /redirect_uris/],
  [{ token_endpoint_auth_method: 'client_secret_post' }, /none/],
  [{ padding: 'x'.repeat(20_000) }, /at most/],
])('refuses a document that is wrong (%#)', async (change, fault) => {
  await expect(documentsWith({ ...DOCUMENT, ...change }).read(ADDRESS)).rejects.toThrow(fault);
});

it('follows no redirect, and takes only a plain address', async () => {
  await expect(documentsWith(DOCUMENT, 302, { location: '/other' }).read(ADDRESS)).rejects.toThrow(/status 200/);
  for (const address of [
    'https://app.example/',
    `${ADDRESS}#a`,
    'https://a@app.example/b',
    'https://app.example/a/../b',
  ]) {
    await expect(documentsWith(DOCUMENT).read(address)).rejects.toThrow(/plain address/);
  }
});

it('does not connect to a private address', async () => {
  const onConnection = vi.fn();
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const address = `https://127.0.0.1:${(server.address() as AddressInfo).port}/client.json`;
  await expect(new ClientDocuments(new Connections().publicOnly).read(address)).rejects.toThrow(/public address/);
  expect(onConnection).not.toHaveBeenCalled();
});

it('sends a code only over TLS, to loopback or to an app', () => {
  const safe = ['https://app.example/a?b', 'http://localhost:8/', 'http://[::1]/', 'cursor://agent/back'];
  const unsafe = [
    'http://app.example/',
    'https://app.example/#',
    'https://a@app.example/',
    'JavaScript:a',
    'java\nscript:a',
    'file:///a',
    '/a',
  ];
  expect([...safe, ...unsafe].filter(isSafeRedirect)).toEqual(safe);
});

it('shows a name without control characters', () => {
  expect(clientOf('id', { ...DOCUMENT, client_name: 'De\u202Esk\0\n' }).name).toBe('Desk');
});

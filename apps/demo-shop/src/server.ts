import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createOrders, createProducts } from './data.js';
import { text } from './replies.js';
import { route } from './routes.js';
import type { DemoShop, Reply, Visit, Visitor } from './shop.js';

const FORM_LIMIT_BYTES = 64 * 1024;
const LOG_LIMIT = 100_000;

/** Serves a fresh shop on loopback, on a free port unless one is given. */
export async function startDemoShop({ port = 0 }: { port?: number } = {}): Promise<DemoShop> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  const shop: DemoShop = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    design: 'classic',
    isDown: false,
    latencyMs: 0,
    requests: [],
    orders: createOrders(),
    products: createProducts(),
    messages: [],
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  const visitors = new Map<string, Visitor>();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    answer(shop, visitors, request, response).then(
      ({ status, headers, body }) => response.writeHead(status, { ...headers, 'cache-control': 'no-store' }).end(body),
      (error: Error) => response.writeHead(500, { 'content-type': 'text/plain' }).end(error.message),
    );
  });
  return shop;
}

async function answer(
  shop: DemoShop,
  visitors: Map<string, Visitor>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Reply> {
  const method = request.method ?? 'GET';
  const url = new URL(shop.origin + request.url);
  if (shop.requests.length >= LOG_LIMIT) shop.requests.splice(0, LOG_LIMIT / 2);
  shop.requests.push({ method, url: url.pathname + url.search, path: url.pathname });
  const form = await readForm(request);
  if (shop.latencyMs > 0) await sleep(shop.latencyMs, undefined, { ref: false });
  if (shop.isDown) return text('Closed for repotting.', 'text/plain', 503);
  if (!form) return text('The form is too large.', 'text/plain', 413);

  const visit: Visit = {
    shop,
    url,
    form,
    visitor: visitors.get(/(?:^|; )session=(\w+)/.exec(request.headers.cookie ?? '')?.[1] ?? ''),
    startSession(username) {
      if (visit.visitor) visitors.delete(visit.visitor.id);
      visit.visitor = { id: randomBytes(16).toString('hex'), csrfToken: randomBytes(16).toString('hex'), username };
      visitors.set(visit.visitor.id, visit.visitor);
      response.setHeader('set-cookie', `session=${visit.visitor.id}; Path=/; HttpOnly; SameSite=Lax`);
      return visit.visitor;
    },
  };
  return route(method, visit);
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= FORM_LIMIT_BYTES) chunks.push(chunk);
  }
  return size > FORM_LIMIT_BYTES ? undefined : new URLSearchParams(Buffer.concat(chunks).toString());
}

import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

/** A load balancer as docs/deploy-and-operate.md asks for: each request goes to the next API, unless it has an MCP session. */
export async function startBalancer(urls: string[]) {
  const sessions = new Map<unknown, string>();
  let turn = 0;

  const server = createServer((request, response) => {
    const { method, url: path, headers } = request;
    const url = sessions.get(headers['mcp-session-id']) ?? urls[turn++ % urls.length]!;
    const forwarded = forward(url, { method, path, headers }, (answer) => {
      if (answer.headers['mcp-session-id']) sessions.set(answer.headers['mcp-session-id'], url);
      response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      pipeline(answer, response, () => undefined);
    });
    // An API may answer and hang up before it has read a body that it refuses.
    forwarded.on('error', () => (response.headersSent ? request.resume() : response.destroy()));
    response.once('close', () => response.writableFinished || forwarded.destroy());
    request.pipe(forwarded);
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  };
}

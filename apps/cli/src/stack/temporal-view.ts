import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

export const USUAL_VIEW_PORT = 8233;

/** Tells the page which buttons to offer. */
const SETTINGS_PATH = '/api/v1/settings';

/** Serves Temporal's UI read-only. The development server has no setting for that, and its UI has no sign-in. */
export async function serveTemporalView(uiUrl: string, host: string, port: number): Promise<Server> {
  const server = createServer((asked, answer) => {
    if (asked.method !== 'GET' && asked.method !== 'HEAD') {
      const message = 'This view of Temporal is read-only. Stop jobs and run watches in toolDrop.';
      answer.writeHead(405, { allow: 'GET, HEAD', 'content-type': 'application/json' });
      return void answer.end(JSON.stringify({ message }));
    }
    passOn(uiUrl, asked, answer).catch(() => {
      if (answer.headersSent) answer.destroy();
      else answer.writeHead(502, { 'content-type': 'text/plain' }).end('Temporal does not answer.');
    });
  });
  await once(server.listen(port, host), 'listening');
  return server;
}

async function passOn(uiUrl: string, { method, url: path }: IncomingMessage, answer: ServerResponse): Promise<void> {
  // No header or body is passed on, so nothing can turn the request into another.
  const outgoing = request(uiUrl, { method, path, agent: false }).end();
  answer.once('close', () => outgoing.on('error', () => undefined).destroy());
  const [found] = (await once(outgoing, 'response')) as [IncomingMessage];
  if (method !== 'GET' || path?.split('?')[0] !== SETTINGS_PATH || found.statusCode !== 200) {
    return pipeline(found, answer.writeHead(found.statusCode!, found.headers));
  }
  const settings = { ...((await json(found)) as object), DisableWriteActions: true };
  answer.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(settings));
}

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { messageOf } from '#recipes';
import type { Config } from '#services/config/config';
import { type Failure, failureOf, ServiceError } from '#services/errors';
import { registry } from '#services/metrics/metrics';
import { METRICS_KEY_NEEDED, opensMetrics } from '#services/access/metrics-key';

const REFUSALS: Partial<Record<Failure['code'], { status: number; next: string }>> = {
  unauthorized: { status: 401, next: 'Send a valid key as "Authorization: Bearer KEY".' },
  not_found: { status: 404, next: "Send other requests to the API's port." },
  service_unavailable: { status: 503, next: 'Send it again shortly.' },
};
const UNEXPECTED = { status: 500, next: "Look for the cause in the worker's log." };

/** Serves a worker's health and metrics until the process ends, if it has been given a port. */
export async function serveHealth(config: Config, assertReady: () => Promise<void>): Promise<void> {
  const port = config.operation.workerPort;
  if (port === undefined) return;

  async function answer({ method, url = '', headers }: IncomingMessage): Promise<[type: string, body: string]> {
    switch (method === 'GET' || method === 'HEAD' ? url.split('?')[0] : undefined) {
      case '/healthz':
        return ['application/json', '{"status":"ok"}'];
      case '/readyz':
        await assertReady();
        return ['application/json', '{"status":"ready"}'];
      case '/metrics':
        if (!opensMetrics(config, headers.authorization)) throw new ServiceError('unauthorized', METRICS_KEY_NEEDED);
        return [registry.contentType, await registry.metrics()];
      default:
        throw new ServiceError('not_found', 'A worker answers GET /healthz, /readyz and /metrics.');
    }
  }

  const server = createServer((request, response) => {
    answer(request).then(
      ([type, body]) => response.writeHead(200, { 'content-type': type }).end(body),
      (error: unknown) => refuse(response, failureOf(error)),
    );
  });
  await once(server.listen(port, config.host), 'listening').catch((cause: unknown) => {
    throw new Error(`TOOLDROP_WORKER_PORT cannot be used: ${messageOf(cause)}`, { cause });
  });
}

function refuse(response: ServerResponse, failure: Failure): void {
  const { status, next } = REFUSALS[failure.code] ?? UNEXPECTED;
  const headers = {
    'content-type': 'application/problem+json',
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
  };
  response.writeHead(status, headers).end(JSON.stringify({ title: STATUS_CODES[status], status, ...failure, next }));
}

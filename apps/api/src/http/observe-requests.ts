import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Failure } from '#services/errors';
import { log } from '#services/logging/log';
import { logTraffic } from '#services/logging/traffic-log';
import { metrics } from '#services/metrics/metrics';
import { REQUEST_ID_HEADER } from './request-id.js';

/** It is asked every few seconds, and its refusal is an answer. */
const PROBE = '/readyz';

/** Call it before any hook that may refuse a request. */
export function observeRequests(server: FastifyInstance): void {
  server.addHook('onRequest', (request, reply, done) => {
    reply.header(REQUEST_ID_HEADER, request.id);
    done();
  });
  server.addHook('onResponse', (request, reply, done) => {
    const { method } = request;
    const status = reply.statusCode;
    metrics.requests.inc({ method, route: routeOf(request), status });
    if (log.isLevelEnabled('debug')) log.debug({ ...factsOf(reply, status), durationMs: timeOf(reply) }, 'Answered');
    done();
  });
}

/** Without its detail, which can quote the request. */
export function logProblem(reply: FastifyReply, status: number, { code, job }: Omit<Failure, 'detail'>): void {
  if (routeOf(reply.request) === PROBE) return;
  const facts = { ...factsOf(reply, status), code, job, durationMs: timeOf(reply) };
  logTraffic(status >= 500 ? 'warn' : 'info', facts, 'Request failed');
}

/** The pattern and never the address, whose path and query are the caller's own text. */
function routeOf(request: FastifyRequest): string {
  return request.routeOptions.url ?? 'none';
}

function factsOf({ request }: FastifyReply, status: number): object {
  const { id, method, caller } = request;
  // A request that was refused for its key has no caller.
  return {
    requestId: id,
    method,
    route: routeOf(request),
    status,
    client: caller?.kind === 'app' ? caller.id : undefined,
  };
}

function timeOf({ elapsedTime }: FastifyReply): number {
  return Math.round(elapsedTime * 10) / 10;
}

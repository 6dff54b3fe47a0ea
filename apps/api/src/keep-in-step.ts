import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Peers } from '#services/process/peers';

/** A call changes nothing that an API holds in memory, and must not wait for Postgres. */
const CALL_ROUTE = /^\/(mcp|v1\/tools\/:name\/run|v1\/droplets\/:id\/actions)$/;
const RUNS_ROUTE = /^\/v1\/(runs|statistics|failures|tools\/:name\/dependents)$/;

/** A change is answered once every API has it, and runs are read once every API has stored its own. */
export function keepInStep(server: FastifyInstance, peers: Peers): void {
  const spread = async (_request: FastifyRequest, reply: FastifyReply, payload: unknown): Promise<unknown> => {
    if (reply.statusCode < 400) await peers.spreadChanges();
    return payload;
  };
  server.addHook('onRoute', (route) => {
    if (route.method === 'GET' || route.method === 'HEAD') {
      if (RUNS_ROUTE.test(route.url)) route.preHandler = [route.preHandler ?? [], () => peers.collectRuns()].flat();
    } else if (!CALL_ROUTE.test(route.url)) {
      route.onSend = [route.onSend ?? [], spread].flat();
    }
  });
}

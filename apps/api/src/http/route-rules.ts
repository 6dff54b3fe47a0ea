import { setMaxListeners } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { applyDecorators, createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiOperation, ApiResponse, getSchemaPath } from '@nestjs/swagger';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Gate } from '#services/access/gate';
import { type Caller, demand, demandNotAnothers, demandReach, GRANTS, type Permission } from '#services/domain/policy';
import type { Catalog } from '#services/catalog/catalog';
import { originOfRequest } from './dashboard-url.js';
import { Problem, PROBLEM_TYPE } from './problem.js';
import { strangerLimit } from './stranger-limit.js';

export const BODY_LIMIT_BYTES = 1024 * 1024;
const LARGE_BODY_LIMIT_BYTES = 32 * BODY_LIMIT_BYTES;
const STRANGER_BODY_LIMIT_BYTES = 8 * 1024;

interface RouteRules {
  needs: Permission | 'nothing';
  /** For routes that take files. */
  hasLargeBody?: boolean;
  /** Of a call: its body may be large if its tool takes a file. */
  mayHaveFiles?: boolean;
  /** The route reads the bytes itself. */
  streamsBody?: boolean;
  /** For routes that need no key and cost something: how many requests one address may make. */
  strangersPerMinute?: number;
  /** Of such a route: a page may use it too. */
  isForBrowsers?: boolean;
  /** OAuth's tokens are for MCP, and for the files that its calls give and take. */
  takesOAuthToken?: boolean;
  /** The route itself counts an app's requests against its rate limit. */
  chargesItself?: boolean;
  /** Of a tool's route for builders or admins: it neither runs the tool's own login nor shows what that has read. */
  quotesNoRows?: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    rules?: RouteRules;
  }
  interface FastifyRequest {
    caller: Caller;
  }
}

/** Says what a route does and who may use it. A route without this is an admin's alone. */
export function Route(summary: string, rules: RouteRules): MethodDecorator {
  const { needs } = rules;
  return applyDecorators(
    RouteConfig({ rules }),
    ApiOperation({ summary, description: audienceOf(needs) }),
    ApiResponse({
      status: 'default',
      description: 'An error.',
      content: { [PROBLEM_TYPE]: { schema: { $ref: getSchemaPath(Problem) } } },
    }),
    ...(needs === 'nothing' ? [] : [ApiBearerAuth()]),
  );
}

function audienceOf(needs: RouteRules['needs']): string {
  if (needs === 'nothing') return 'Needs no key.';
  if (needs === 'build') return 'A person needs the role `builder`, and their app the grant `build` too.';
  return GRANTS.some((grant) => grant === needs)
    ? `An app needs the grant \`${needs}\`.`
    : `A person needs the role \`${needs}\`. No app may.`;
}

/** A hook and not a Nest guard, because guards run only after a stranger's body has been read and parsed. */
export function enforceRouteRules(server: FastifyInstance, gate: Gate, catalog: Catalog): void {
  server.decorateRequest('caller');
  server.addHook('onRoute', (route) => {
    const { hasLargeBody, mayHaveFiles, strangersPerMinute, isForBrowsers } = route.config?.rules ?? {};
    if (hasLargeBody || mayHaveFiles) route.bodyLimit = LARGE_BODY_LIMIT_BYTES;
    if (strangersPerMinute) {
      route.bodyLimit = STRANGER_BODY_LIMIT_BYTES;
      route.onRequest = strangerLimit(strangersPerMinute, isForBrowsers);
    }
  });
  server.addHook('onRequest', (request, _reply, done) => {
    const { config, url } = request.routeOptions;
    const { needs = 'admin', chargesItself, quotesNoRows, takesOAuthToken } = config.rules ?? {};
    if (needs === 'nothing' || request.is404) return done();
    try {
      request.caller = gate.admit(bearerOf(request), takesOAuthToken ? originOfRequest(request) : undefined);
      if (!chargesItself) gate.charge(request.caller);
      demand(request.caller, needs);
      if (url?.startsWith('/v1/tools/:name')) {
        const { name } = request.params as { name: string };
        demandReach(request.caller, name);
        const isUpkeep = (needs === 'builder' || needs === 'admin') && !quotesNoRows;
        if (isUpkeep) demandNotAnothers(request.caller, catalog.findTool(name) ?? {});
      }
    } catch (error) {
      return done(error as Error);
    }
    done();
  });
}

export function bearerOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext): Caller => context.switchToHttp().getRequest<FastifyRequest>().caller,
);

/** Aborts when the caller closes the connection before it has its answer. */
export function hangUpOf(response: ServerResponse): AbortSignal {
  const hangUp = new AbortController();
  if (response.closed) hangUp.abort();
  response.once('close', () => {
    if (!response.writableEnded) hangUp.abort();
  });
  return hangUp.signal;
}

export const HangUp = createParamDecorator((_: unknown, context: ExecutionContext): AbortSignal =>
  hangUpOf(context.switchToHttp().getResponse<FastifyReply>().raw),
);

const connectionEnds = new WeakMap<Socket, AbortSignal>();

/**
 * A cheaper `HangUp`: one signal serves all requests of a connection, and aborts when that closes. So whoever listens
 * to it must stop before the answer is sent.
 */
export function connectionEndOf(socket: Socket): AbortSignal {
  let signal = connectionEnds.get(socket);
  if (!signal) {
    const end = new AbortController();
    if (socket.destroyed) end.abort();
    else socket.once('close', () => end.abort());
    setMaxListeners(0, end.signal);
    connectionEnds.set(socket, (signal = end.signal));
  }
  return signal;
}

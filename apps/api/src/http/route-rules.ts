import { applyDecorators, createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiOperation, ApiResponse, getSchemaPath } from '@nestjs/swagger';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Gate } from '#services/access/gate';
import { type Caller, demand, type Permission } from '#services/access/policy';
import { Problem, PROBLEM_TYPE } from './problem.js';

export const BODY_LIMIT_BYTES = 1024 * 1024;
const LARGE_BODY_LIMIT_BYTES = 32 * BODY_LIMIT_BYTES;

interface RouteRules {
  needs: Permission | 'nothing';
  /** For routes that take files. */
  hasLargeBody?: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    rules?: RouteRules;
  }
  interface FastifyRequest {
    caller: Caller;
  }
}

/** Says what a route does and who may use it. A route without this is the operator's alone. */
export function Route(summary: string, rules: RouteRules): MethodDecorator {
  const { needs } = rules;
  const audience = { nothing: 'Needs no key.', operator: "Needs the operator's key." }[needs as string];
  return applyDecorators(
    RouteConfig({ rules }),
    ApiOperation({ summary, description: audience ?? `An app needs the grant \`${needs}\`.` }),
    ApiResponse({
      status: 'default',
      description: 'An error.',
      content: { [PROBLEM_TYPE]: { schema: { $ref: getSchemaPath(Problem) } } },
    }),
    ...(needs === 'nothing' ? [] : [ApiBearerAuth()]),
  );
}

/** A hook and not a Nest guard, because guards run only after a stranger's body has been read and parsed. */
export function enforceRouteRules(server: FastifyInstance, gate: Gate): void {
  server.decorateRequest('caller');
  server.addHook('onRoute', (route) => {
    if (route.config?.rules?.hasLargeBody) route.bodyLimit = LARGE_BODY_LIMIT_BYTES;
  });
  server.addHook('onRequest', (request, _reply, done) => {
    const needs = request.routeOptions.config.rules?.needs ?? 'operator';
    if (needs === 'nothing' || request.is404) return done();
    try {
      request.caller = gate.admit(/^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1]);
      demand(request.caller, needs);
    } catch (error) {
      return done(error as Error);
    }
    done();
  });
}

export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext): Caller => context.switchToHttp().getRequest<FastifyRequest>().caller,
);

/** Aborts when the caller closes the connection before it has its answer. */
export const HangUp = createParamDecorator((_: unknown, context: ExecutionContext): AbortSignal => {
  const response = context.switchToHttp().getResponse<FastifyReply>().raw;
  const hangUp = new AbortController();
  response.once('close', () => {
    if (!response.writableEnded) hangUp.abort();
  });
  return hangUp.signal;
});

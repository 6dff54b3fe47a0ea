import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

export const REQUEST_ID_HEADER = 'x-request-id';
export const REQUEST_ID = /^[\w.:=+/-]{1,128}$/;

// Counted, so that the runs' index grows at its end; random ids would dirty a different page for each call.
const PROCESS_PREFIX = `${randomBytes(6).toString('hex')}-`;
let count = 0;

/** The caller's if it is well formed. Any other is replaced and not refused, since a proxy may have set it. */
export function requestIdOf({ headers }: Pick<IncomingMessage, 'headers'>): string {
  const given = headers[REQUEST_ID_HEADER];
  return typeof given === 'string' && REQUEST_ID.test(given) ? given : PROCESS_PREFIX + (++count).toString(36);
}

export const RequestId = createParamDecorator(
  (_: unknown, context: ExecutionContext): string => context.switchToHttp().getRequest<FastifyRequest>().id,
);

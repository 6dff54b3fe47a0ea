import type { RequestListener } from 'node:http';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Gate } from '#services/access/gate';
import { Config } from '#services/config/config';
import { type ErrorCode, failureOf, retryAfterOf } from '#services/errors';
import { Consents } from '#services/oauth/consents';
import { OAuthClients } from '#services/oauth/oauth-clients';
import { TokenExchange } from '#services/oauth/token-exchange';
import { RESOURCE_METADATA_PATH } from '../http/challenge.js';
import { originOfRequest } from '../http/dashboard-url.js';
import { checkAddresses } from '../mcp/request-checks.js';
import { logProblem } from '../http/observe-requests.js';
import { REQUEST_ID_HEADER } from '../http/request-id.js';
import { resourceMetadata, serverMetadata } from './metadata.js';

/** Tokens are renewed and revoked while MCP is off, so that switching it off and on signs no app out. */
const ENDPOINTS = {
  register: { strangersPerMinute: 30, needsMcp: true },
  authorize: { strangersPerMinute: 60, needsMcp: true },
  token: { strangersPerMinute: 600, needsMcp: false },
  revoke: { strangersPerMinute: 600, needsMcp: false },
};

const REFUSALS: Partial<Record<ErrorCode, [status: number, error: string]>> = {
  forbidden: [403, 'access_denied'],
  rate_limited: [429, 'temporarily_unavailable'],
  service_unavailable: [503, 'temporarily_unavailable'],
};

/** OAuth's routes, which need no key and answer errors as RFC 6749 does. */
export async function serveOAuth(app: NestFastifyApplication): Promise<void> {
  const [config, gate] = [app.get(Config), app.get(Gate)];
  const services = { clients: app.get(OAuthClients), consents: app.get(Consents), tokens: app.get(TokenExchange) };
  // Loaded at the first request, to keep Express out of the start.
  let endpoints: Promise<RequestListener> | undefined;

  const server = app.getHttpAdapter().getInstance();
  await server.register((scope, _options, done) => {
    scope.setErrorHandler(sendRefusal);
    scope.addHook('preHandler', (request, _reply, next) => {
      checkAddresses(request.headers, config);
      next();
    });
    // The SDK's handlers read the bodies themselves.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, parsed) => parsed(null));

    const open = { config: { rules: { needs: 'nothing' } } } as const;
    scope.get('/.well-known/oauth-authorization-server', open, (request) => serverMetadata(originOfRequest(request)));
    for (const path of [RESOURCE_METADATA_PATH, `${RESOURCE_METADATA_PATH}/mcp`]) {
      scope.get(path, open, (request) => resourceMetadata(originOfRequest(request)));
    }
    for (const [name, { strangersPerMinute, needsMcp }] of Object.entries(ENDPOINTS)) {
      const rules = { needs: 'nothing', strangersPerMinute, isForBrowsers: true } as const;
      scope.all(`/oauth/${name}`, { config: { rules } }, async (request, reply) => {
        if (needsMcp) gate.demandOpen();
        const handle = await (endpoints ??= import('./endpoints.js').then((module) => module.endpointsOf(services)));
        reply.hijack().raw.setHeader(REQUEST_ID_HEADER, request.id);
        handle(Object.assign(request.raw, { issuer: originOfRequest(request) }), reply.raw);
      });
    }
    done();
  });
}

function sendRefusal(cause: Error & { statusCode?: number }, _request: FastifyRequest, reply: FastifyReply): void {
  const isMalformed = cause.statusCode !== undefined && cause.statusCode < 500;
  const failure = isMalformed ? ({ code: 'invalid_input', detail: cause.message } as const) : failureOf(cause);
  const [status, error] = isMalformed ? [400, 'invalid_request'] : (REFUSALS[failure.code] ?? [500, 'server_error']);
  logProblem(reply, status, failure);
  const retryAfter = retryAfterOf(failure);
  if (retryAfter !== undefined) reply.header('retry-after', retryAfter);
  reply.status(status).send({ error, error_description: failure.detail });
}

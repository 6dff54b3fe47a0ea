import type { RequestListener } from 'node:http';
import { authorizationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/authorize.js';
import { clientRegistrationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/register.js';
import { revocationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/revoke.js';
import { tokenHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/token.js';
import express, { type ErrorRequestHandler, type RequestHandler } from 'express';
import { recipientOf } from '#services/oauth/oauth-client';
import { issuerOf, type OAuthServices, Provider } from './provider.js';

/**
 * The SDK redirects only its errors. Anybody can register an address, so before a person has decided, an error goes
 * to none but loopback (RFC 9700 4.11.2). RFC 9207 wants the issuer in it, which the SDK leaves out.
 */
const answerErrors: RequestHandler = (_request, response, next) => {
  response.redirect = ((status: number, address: string): void => {
    const url = new URL(address);
    const { protocol, searchParams } = url;
    if (/^https?:$/.test(protocol) && recipientOf(address).isLocal) {
      searchParams.set('iss', issuerOf(response));
      return void response.writeHead(status, { location: url.href }).end();
    }
    const error = searchParams.get('error');
    response.status(error === 'server_error' ? 500 : 400);
    response.json({ error, error_description: searchParams.get('error_description') });
  }) as typeof response.redirect;
  next();
};

const refuseBody: ErrorRequestHandler = (error, _request, response, next) => {
  if (response.headersSent) return next(error);
  response.status(400).json({ error: 'invalid_request', error_description: 'The body is malformed or too large.' });
};

/** The SDK's handlers, which are written for Express. Their routes have rate limits already. */
export function endpointsOf(services: OAuthServices): RequestListener {
  const asking = { provider: new Provider(services, true), rateLimit: false } as const;
  const holding = { provider: new Provider(services, false), rateLimit: false } as const;
  return express()
    .disable('x-powered-by')
    .use('/oauth/register', clientRegistrationHandler({ clientsStore: asking.provider.clientsStore, rateLimit: false }))
    .use('/oauth/authorize', answerErrors, authorizationHandler(asking))
    .use('/oauth/token', tokenHandler(holding))
    .use('/oauth/revoke', revocationHandler(holding))
    .use(refuseBody);
}

import type { RequestListener } from 'node:http';
import { authorizationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/authorize.js';
import { clientRegistrationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/register.js';
import { revocationHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/revoke.js';
import { tokenHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/token.js';
import express, { type ErrorRequestHandler, type RequestHandler } from 'express';
import { issuerOf, type OAuthServices, Provider } from './provider.js';

/** RFC 9207 wants the issuer in an error too, which the SDK leaves out. */
const nameIssuerInErrors: RequestHandler = (_request, response, next) => {
  const setLocation = response.location.bind(response);
  response.location = (address) => {
    const url = new URL(address);
    url.searchParams.set('iss', issuerOf(response));
    return setLocation(url.href);
  };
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
    .use('/oauth/authorize', nameIssuerInErrors, authorizationHandler(asking))
    .use('/oauth/token', tokenHandler(holding))
    .use('/oauth/revoke', revocationHandler(holding))
    .use(refuseBody);
}

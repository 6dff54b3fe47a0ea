import type { FastifyRequest } from 'fastify';
import { originOfRequest } from './dashboard-url.js';

export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

/** What a 401 says in WWW-Authenticate. */
export function challengeTo(request: FastifyRequest): string {
  if (request.routeOptions.url !== '/mcp') return 'Bearer';
  const address = encodeURI(`${originOfRequest(request)}${RESOURCE_METADATA_PATH}/mcp`).replace(/%5B(.*)%5D/, '[$1]');
  const error = request.headers.authorization ? ', error="invalid_token"' : '';
  return `Bearer resource_metadata="${address}", scope="droplets"${error}`;
}

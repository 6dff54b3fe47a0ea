import type { FastifyRequest } from 'fastify';
import type { Remedy } from '#recipes';

/** The address by which this request reached toolDrop. Its headers need no trust: only their sender gets the answer. */
export function originOfRequest({ protocol, host, headers }: FastifyRequest): string {
  return `${headers['x-forwarded-proto'] === 'https' ? 'https' : protocol}://${host}`;
}

/** The page on which a person gives or renews their own login. It holds no secret, so an agent may pass it on. */
export function connectUrlOf({ action, id = '' }: Remedy, origin: string): string | undefined {
  return action === 'connect_login' ? `${origin}/#/connect/${encodeURIComponent(id)}` : undefined;
}

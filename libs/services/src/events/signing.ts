import { randomBytes } from 'node:crypto';
import { Webhook as Signer } from 'standardwebhooks';
import type { Target } from '../domain/webhook.js';

const SECRET_BYTES = 32;
const MAX_RETIRED_SECRETS = 3;

export function newSecret(): string {
  return `whsec_${randomBytes(SECRET_BYTES).toString('base64')}`;
}

/** No earlier secret outlasts the overlap, so an overlap of zero ends them all. */
export function withNewSecret(target: Target, overlapMs: number, now = new Date()): Target {
  const end = new Date(now.getTime() + overlapMs).toISOString();
  const retired = [{ secret: target.secret, until: end }, ...target.retired]
    .map(({ secret, until }) => ({ secret, until: until < end ? until : end }))
    .filter(({ until }) => new Date(until) > now)
    .slice(0, MAX_RETIRED_SECRETS);
  return { ...target, secret: newSecret(), retired };
}

/** The headers of Standard Webhooks, with one signature for each secret that still holds. */
export function signedHeaders(target: Target, id: string, body: string, now = new Date()): Record<string, string> {
  const secrets = [target, ...target.retired.filter(({ until }) => new Date(until) > now)];
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': secrets.map(({ secret }) => new Signer(secret).sign(id, now, body)).join(' '),
  };
}

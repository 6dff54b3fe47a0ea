import { LRUCache } from 'lru-cache';
import type { Dispatcher } from 'undici';
import { readBody } from '#engine/net/bodies/body';
import { isObject } from '#recipes';
import { ServiceError } from '../errors.js';
import { clientOf, type OAuthClient } from './oauth-client.js';

const MAX_BYTES = 16 * 1024;
const LIMIT_MS = 5000;
const [USUAL_SECONDS, MAX_SECONDS] = [300, 3600];

export function isDocumentAddress(clientId: string): boolean {
  return clientId.startsWith('https://') && clientId.length <= 1000 && URL.canParse(clientId);
}

/** Reads client metadata documents, whose address is their client's id. */
export class ClientDocuments {
  private readonly cache = new LRUCache<string, OAuthClient>({ max: 500 });

  /** A stranger names the address, so `dispatcher` must reach only public ones. */
  constructor(private readonly dispatcher: Dispatcher) {}

  async read(address: string): Promise<OAuthClient> {
    const known = this.cache.get(address);
    if (known) return known;
    const url = new URL(address);
    if (url.pathname === '/' || address !== url.origin + url.pathname + url.search) {
      refuse('needs a plain address with a path, and without a user name, dot segments or a fragment');
    }
    // Why it failed would tell a stranger what lies at the address.
    const { document, seconds } = await this.fetch(url).catch(() =>
      refuse(`must be JSON of at most ${MAX_BYTES} bytes, served with status 200 at a public address`),
    );
    if (!isObject(document) || document.client_id !== address) refuse('must have its own address as client_id');
    if (typeof document.client_name !== 'string') refuse('must have a client_name');
    const methods = [document.token_endpoint_auth_method ?? 'none', document.token_endpoint_auth_methods_supported];
    if (!methods.flat().includes('none')) refuse('must allow the token_endpoint_auth_method none');

    const client = clientOf(address, document);
    if (seconds > 0) this.cache.set(address, client, { ttl: seconds * 1000 });
    return client;
  }

  private async fetch({ origin, pathname, search }: URL): Promise<{ document: unknown; seconds: number }> {
    const { statusCode, headers, body } = await this.dispatcher.request({
      origin,
      path: pathname + search,
      method: 'GET',
      headers: { accept: 'application/json', 'user-agent': 'toolDrop' },
      signal: AbortSignal.timeout(LIMIT_MS),
    });
    const text = new TextDecoder().decode(await readBody(body, MAX_BYTES));
    if (statusCode !== 200) throw new Error(`Status ${statusCode}`);
    const caching = String(headers['cache-control']);
    const asked = /no-store|no-cache/i.test(caching) ? 0 : Number(/max-age=(\d+)/i.exec(caching)?.[1] ?? USUAL_SECONDS);
    return { document: JSON.parse(text), seconds: Math.min(asked, MAX_SECONDS) };
  }
}

function refuse(fault: string): never {
  throw new ServiceError('invalid_input', `The client metadata document ${fault}.`);
}

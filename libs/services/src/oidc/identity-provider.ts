import { hash, randomBytes } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import * as oidc from 'openid-client';
import { fetch } from 'undici';
import { Connections } from '#engine/net/http/connections';
import { Engine } from '#engine/runtime/engine';
import { messageOf } from '#recipes';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { type Identity, identityOf } from './identity.js';
import { groupsIn, type OidcSettings } from '../config/oidc-settings.js';

export const CALLBACK_PATH = '/oidc/callback';
const DISCOVERY_MS = 60 * 60_000;
const LIMIT_SECONDS = 15;

/**
 * The OpenID Connect provider. Nothing of a sign-in is kept here: the browser that begins one holds its secret, of
 * which the PKCE verifier, the state and the nonce are made. So no other browser can finish it, and any API can.
 */
@Injectable()
export class IdentityProvider implements OnApplicationShutdown {
  private readonly connections: Connections;
  private readonly discoveries = new LRUCache<OidcSettings, oidc.Configuration>({
    max: 1,
    ttl: DISCOVERY_MS,
    fetchMethod: (settings) => this.discover(settings),
  });

  constructor(
    private readonly config: Config,
    engine: Engine,
  ) {
    this.connections = new Connections(engine.outbound);
  }

  async begin(origin: string): Promise<{ url: string; secret: string }> {
    const { settings, provider } = await this.connect();
    const secret = randomBytes(32).toString('base64url');
    const hasGroupsScope = settings.rules.length > 0 && provider.serverMetadata().scopes_supported?.includes('groups');
    const url = oidc.buildAuthorizationUrl(provider, {
      redirect_uri: origin + CALLBACK_PATH,
      scope: settings.scopes ?? `openid email profile${hasGroupsScope ? ' groups' : ''}`,
      code_challenge: await oidc.calculatePKCECodeChallenge(derive('verifier', secret)),
      code_challenge_method: 'S256',
      state: derive('state', secret),
      nonce: derive('nonce', secret),
    });
    return { url: url.href, secret };
  }

  /** `answer` is the query with which the provider sent the browser back. */
  async finish(origin: string, answer: string, secret: string): Promise<Identity> {
    const { settings, provider } = await this.connect();
    try {
      const tokens = await oidc.authorizationCodeGrant(provider, new URL(`${origin}${CALLBACK_PATH}?${answer}`), {
        pkceCodeVerifier: derive('verifier', secret),
        expectedState: derive('state', secret),
        expectedNonce: derive('nonce', secret),
      });
      const token = tokens.claims()!;
      const lacksGroups = settings.rules.length > 0 && !groupsIn(token, settings.groupsClaim);
      const asksMore = (!token.email || lacksGroups) && provider.serverMetadata().userinfo_endpoint;
      const more = asksMore ? await oidc.fetchUserInfo(provider, tokens.access_token, token.sub) : {};
      return identityOf(`${token.iss} ${token.sub}`, token, more, settings);
    } catch (error) {
      throw new ServiceError('unauthorized', `The provider did not sign you in: ${causeOf(error)}.`);
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.connections.close();
  }

  private async connect(): Promise<{ settings: OidcSettings; provider: oidc.Configuration }> {
    const settings = this.config.oidc;
    if (!settings) throw new ServiceError('not_found', 'There is no provider, since TOOLDROP_OIDC_ISSUER is not set.');
    const provider = await this.discoveries.forceFetch(settings).catch((error: unknown) => {
      const detail = `The provider at TOOLDROP_OIDC_ISSUER cannot be used: ${causeOf(error)}.`;
      throw new ServiceError('service_unavailable', detail);
    });
    return { settings, provider };
  }

  private discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<oidc.Configuration> {
    const authenticate: oidc.ClientAuth = (server, ...rest) => {
      const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
      return (takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(clientSecret)(server, ...rest);
    };
    // The operator has named the provider, so it may be on a private network.
    const dispatcher = this.connections.anywhere;
    return oidc.discovery(issuer, clientId, undefined, clientSecret ? authenticate : oidc.None(), {
      timeout: LIMIT_SECONDS,
      execute: issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [],
      [oidc.customFetch]: (url, options) => fetch(url, { ...options, dispatcher }) as Promise<Response>,
    });
  }
}

function derive(purpose: string, secret: string): string {
  return hash('sha256', `${purpose} ${secret}`, 'base64url');
}

function causeOf(error: unknown): string {
  const isAnswer = error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError;
  if (isAnswer) return (error.error_description ?? error.error).slice(0, 300);
  return messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
}

import type { OAuthRegisteredClientsStore } from '@modelcontextprotocol/sdk/server/auth/clients.js';
import {
  InvalidClientError,
  InvalidClientMetadataError,
  InvalidGrantError,
  InvalidRequestError,
  InvalidTargetError,
  type OAuthError,
} from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { AuthorizationParams, OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import type { OAuthClientInformationFull as Client, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { Response } from 'express';
import { type OAuthToken, TOKEN_SECONDS } from '#services/access/oauth-token.repository';
import { GRANTS } from '#services/domain/policy';
import { failureOf, traceOf } from '#services/errors';
import { log } from '#services/logging/log';
import { isDocumentAddress } from '#services/oauth/client-documents';
import type { Consents } from '#services/oauth/consents';
import { isSafeRedirect, type OAuthClient } from '#services/oauth/oauth-client';
import type { OAuthClients } from '#services/oauth/oauth-clients';
import type { TokenExchange } from '#services/oauth/token-exchange';

const S256_CHALLENGE = /^[\w-]{43}$/;
const STATE = /^[\x20-\x7e]{0,4000}$/;

export interface OAuthServices {
  clients: OAuthClients;
  consents: Consents;
  tokens: TokenExchange;
}

export function issuerOf({ req }: Response): string {
  return (req as unknown as { issuer: string }).issuer;
}

/** What the SDK's handlers ask of toolDrop. */
export class Provider implements OAuthServerProvider {
  readonly clientsStore: OAuthRegisteredClientsStore = {
    getClient: async (id) => {
      // A token is bound to its client's id, so renewing it need not wait for the document's host.
      if (isDocumentAddress(id) && !this.readsDocuments) return { client_id: id, redirect_uris: [] };
      const client = await this.services.clients.find(id).catch(as(InvalidClientError));
      return client ? informationOn(client) : undefined;
    },
    registerClient: (metadata) =>
      this.services.clients.register(metadata).then(informationOn, as(InvalidClientMetadataError)),
  };

  constructor(
    private readonly services: OAuthServices,
    private readonly readsDocuments: boolean,
  ) {}

  async authorize(client: Client, asked: AuthorizationParams, response: Response): Promise<void> {
    const { redirectUri, codeChallenge, state = null, scopes = [], resource } = asked;
    const origin = issuerOf(response);
    checkAudience(resource, origin);
    if (!S256_CHALLENGE.test(codeChallenge)) throw new InvalidRequestError('code_challenge is not a SHA-256 digest.');
    if (!STATE.test(state ?? '')) throw new InvalidRequestError('state must be at most 4000 ASCII characters.');
    if (!isSafeRedirect(redirectUri)) throw new InvalidRequestError('redirect_uri has a fragment or a user name.');
    const grants = GRANTS.filter((grant) => grant === 'droplets' || scopes.includes(grant));
    const who = { oauthClientId: client.client_id, name: client.client_name! };
    const id = await this.services.consents
      .ask({ ...who, grants, origin, redirectUri, codeChallenge, state })
      .catch(as(InvalidRequestError));
    response.writeHead(302, { location: `/#/authorize/${id}` }).end();
  }

  async challengeForAuthorizationCode(client: Client, code: string): Promise<string> {
    return (await this.get('code', code, client)).codeChallenge!;
  }

  async exchangeAuthorizationCode(
    client: Client,
    code: string,
    _verifier?: string,
    redirectUri?: string,
    resource?: URL,
  ): Promise<OAuthTokens> {
    const token = await this.get('code', code, client);
    if (redirectUri !== undefined && redirectUri !== token.redirectUri) {
      throw new InvalidGrantError('redirect_uri is not that of the authorization request.');
    }
    return this.exchange(token, resource);
  }

  async exchangeRefreshToken(client: Client, token: string, _scopes?: string[], resource?: URL): Promise<OAuthTokens> {
    return this.exchange(await this.get('refresh', token, client), resource);
  }

  revokeToken({ client_id }: Client, { token }: { token: string }): Promise<void> {
    return this.services.tokens.revoke(token, client_id).catch(as(InvalidRequestError));
  }

  /** None of the SDK's endpoints calls it. */
  verifyAccessToken(): Promise<never> {
    return Promise.reject(new Error('Only `Gate` tells whose a token is.'));
  }

  private get(kind: 'code' | 'refresh', token: string, { client_id }: Client): Promise<OAuthToken> {
    return this.services.tokens.get(kind, token, client_id).catch(as(InvalidGrantError));
  }

  private async exchange(token: OAuthToken, resource: URL | undefined): Promise<OAuthTokens> {
    checkAudience(resource, token.origin);
    const { access, refresh, grants } = await this.services.tokens.exchange(token).catch(as(InvalidGrantError));
    return {
      token_type: 'Bearer',
      access_token: access,
      expires_in: TOKEN_SECONDS.access,
      refresh_token: refresh,
      scope: grants.join(' '),
    };
  }
}

/** RFC 7591 lets a server replace what a client asked for, and each becomes a public one. */
function informationOn({ id, name, redirectUris }: OAuthClient): Client {
  return {
    client_id: id,
    client_name: name,
    redirect_uris: redirectUris,
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  };
}

/** Older clients name no resource. Their tokens are bound to this one all the same. */
function checkAudience(resource: URL | undefined, origin: string): void {
  if (!resource || (resource.origin === new URL(origin).origin && /^\/(mcp\/?)?$/.test(resource.pathname))) return;
  throw new InvalidTargetError(`The only resource here is ${origin}/mcp.`);
}

/** Makes bad input this error of OAuth's. The SDK answers anything else as `server_error`, and logs nothing. */
function as(Refusal: new (message: string) => OAuthError): (error: unknown) => never {
  return (error) => {
    const { code, detail } = failureOf(error);
    if (code === 'internal_error') log.error(traceOf(error));
    throw code === 'invalid_input' ? new Refusal(detail) : error;
  };
}

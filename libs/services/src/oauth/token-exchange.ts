import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { AccessService } from '../accounts/access.service.js';
import { type Client, ClientRepository } from '../access/client.repository.js';
import { Gate } from '../access/gate.js';
import { type OAuthToken, OAuthTokenRepository } from '../access/oauth-token.repository.js';
import type { Grant } from '../domain/policy.js';
import { Audit, TOOLDROP } from '../audit/audit.js';
import { ServiceError } from '../errors.js';
import { Peers } from '../process/peers.js';

/** Two requests of one app that refresh at the same moment are no sign of theft. */
const RACE_MS = 10_000;

export interface TokenPair {
  access: string;
  refresh: string;
  grants: Grant[];
}

/** Turns a code or a refresh token into new tokens, once. Each change holds at every API by the time that it returns. */
@Injectable()
export class TokenExchange {
  constructor(
    private readonly database: DataSource,
    private readonly tokens: OAuthTokenRepository,
    private readonly clients: ClientRepository,
    private readonly access: AccessService,
    private readonly gate: Gate,
    private readonly peers: Peers,
    private readonly audit: Audit,
  ) {}

  async get(kind: 'code' | 'refresh', token: string, oauthClientId: string): Promise<OAuthToken> {
    const found = await this.tokens.find(token, oauthClientId);
    if (found?.kind !== kind) refuse("is unknown, has expired or is another client's");
    return found;
  }

  async exchange(token: OAuthToken): Promise<TokenPair> {
    const { clientId, origin, kind, spentAt } = token;
    const app = (await this.clients.find(clientId)) ?? refuse('has been revoked');
    if (spentAt && (kind === 'code' || Date.now() - spentAt.getTime() > RACE_MS)) await this.endCopied(app);
    const pair = await this.database.transaction(async (transaction) => {
      if (!(await this.tokens.spend(token, transaction))) refuse('has been used');
      return {
        access: await this.tokens.issue('access', { clientId, origin }, transaction),
        refresh: await this.tokens.issue('refresh', { clientId, origin }, transaction),
      };
    });
    await this.spread();
    return { ...pair, grants: app.grants };
  }

  /** An app that gives up its refresh token has left for good. */
  async revoke(given: string, oauthClientId: string): Promise<void> {
    const token = await this.tokens.find(given, oauthClientId);
    const app = token && (await this.clients.find(token.clientId));
    if (!token || !app) return;
    if (token.kind !== 'refresh') await this.tokens.end({ tokenHash: token.tokenHash });
    else await this.access.withdraw({ kind: 'app', id: app.id, person: { id: app.userId } }, app);
    await this.spread();
  }

  /** Nobody can tell which of two holders is the app, so its person must approve it again. */
  private async endCopied({ id, name }: Client): Promise<void> {
    await this.database.transaction(async (transaction) => {
      await this.audit.record(TOOLDROP, 'client.token_reused', { client: id, name }, transaction);
      await this.tokens.end({ clientId: id }, transaction);
    });
    await this.spread();
  }

  private async spread(): Promise<void> {
    await this.gate.refresh();
    await this.peers.spreadChanges();
  }
}

function refuse(fault: string): never {
  throw new ServiceError('invalid_input', `The code or token ${fault}.`);
}

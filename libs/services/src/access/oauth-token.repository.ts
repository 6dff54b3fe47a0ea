import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, IsNull, LessThan, MoreThan, type Repository } from 'typeorm';
import { OAuthAppEntity, OAuthTokenEntity } from '../database/entities/oauth.entities.js';
import { hashKey } from './keys.js';

export type OAuthToken = OAuthTokenEntity;
type Kind = OAuthToken['kind'];
type Binding = Pick<OAuthToken, 'clientId' | 'origin'> & Partial<Pick<OAuthToken, 'redirectUri' | 'codeChallenge'>>;

export const TOKEN_SECONDS: Record<Kind, number> = { code: 300, access: 3600, refresh: 90 * 24 * 3600 };
const PREFIXES: Record<Kind, string> = { code: 'tdc_', access: 'tdo_', refresh: 'tdf_' };

/** The codes and tokens of apps that were approved by OAuth. Only their hashes are kept. */
@Injectable()
export class OAuthTokenRepository {
  private readonly tokens: Repository<OAuthTokenEntity>;

  constructor(database: DataSource) {
    this.tokens = database.getRepository(OAuthTokenEntity);
  }

  async issue(kind: Kind, binding: Binding, transaction: EntityManager): Promise<string> {
    const token = PREFIXES[kind] + randomBytes(32).toString('base64url');
    const expiresAt = new Date(Date.now() + TOKEN_SECONDS[kind] * 1000);
    await transaction.insert(OAuthTokenEntity, { ...binding, kind, tokenHash: hashKey(token), expiresAt });
    return token;
  }

  /** Unless it has expired, or is another client's. */
  async find(token: string, oauthClientId: string): Promise<OAuthToken | undefined> {
    const found = await this.tokens.findOneBy({ tokenHash: hashKey(token), expiresAt: MoreThan(new Date()) });
    const app = found && (await this.tokens.manager.findOneBy(OAuthAppEntity, { clientId: found.clientId }));
    return found && app?.oauthClientId === oauthClientId ? found : undefined;
  }

  /** Of several who spend one at once, one alone is told that they did. */
  async spend({ tokenHash, clientId }: OAuthToken, transaction: EntityManager): Promise<boolean> {
    const spentAt = new Date();
    const { affected } = await transaction.update(OAuthTokenEntity, { tokenHash, spentAt: IsNull() }, { spentAt });
    if (affected !== 1) return false;
    await transaction.delete(OAuthTokenEntity, { clientId, expiresAt: LessThan(spentAt) });
    // The newest access token stays, for the calls that are on their way with it.
    await transaction.query(
      `DELETE FROM oauth_tokens WHERE token_hash IN (
         SELECT token_hash FROM oauth_tokens WHERE client_id = $1 AND kind = 'access' ORDER BY expires_at DESC OFFSET 1)`,
      [clientId],
    );
    return true;
  }

  async end(which: { tokenHash: string } | { clientId: string }, manager = this.tokens.manager): Promise<void> {
    await manager.delete(OAuthTokenEntity, which);
  }

  async link(clientId: string, oauthClientId: string, transaction: EntityManager): Promise<void> {
    await transaction.insert(OAuthAppEntity, { clientId, oauthClientId });
  }

  /** Ends its tokens too. */
  async unlink(clientId: string, transaction: EntityManager): Promise<void> {
    await transaction.delete(OAuthAppEntity, { clientId });
  }

  /** The id of an app that this person once approved for this client, and that has no token left to come back with. */
  async lapsedApp(userId: string, oauthClientId: string): Promise<string | undefined> {
    const [app] = await this.tokens.query<{ id: string }[]>(
      `SELECT id FROM clients JOIN oauth_apps ON client_id = id WHERE user_id = $1 AND oauth_client_id = $2
         AND NOT EXISTS (SELECT FROM oauth_tokens WHERE client_id = id AND spent_at IS NULL AND expires_at > now())
       ORDER BY created_at DESC LIMIT 1`,
      [userId, oauthClientId],
    );
    return app?.id;
  }

  /** By their hashes. */
  async accessTokens(): Promise<Map<string, OAuthToken>> {
    const tokens = await this.tokens.findBy({ kind: 'access', expiresAt: MoreThan(new Date()) });
    return new Map(tokens.map((token) => [token.tokenHash, token]));
  }
}

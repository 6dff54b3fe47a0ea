import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, MoreThan, type Repository } from 'typeorm';
import { AccessService } from '../accounts/access.service.js';
import type { Rights } from '../access/client.repository.js';
import { OAuthTokenRepository } from '../access/oauth-token.repository.js';
import type { Caller } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { isUuid } from '../database/columns.js';
import { OAuthRequestEntity } from '../database/entities/oauth.entities.js';
import { ServiceError } from '../errors.js';
import { OAuthClients } from './oauth-clients.js';

const OPEN_MS = 30 * 60_000;
/** Anybody may ask, so only the newest are kept. */
const MAX_OPEN = 5000;
const GONE = 'This request has been decided, or has expired. Connect again from the app.';

export type OAuthRequest = OAuthRequestEntity;

/** A person's decision on an authorization request. Each gives the address to which their browser goes back. */
@Injectable()
export class Consents {
  private readonly requests: Repository<OAuthRequestEntity>;

  constructor(
    private readonly database: DataSource,
    private readonly access: AccessService,
    private readonly clients: OAuthClients,
    private readonly tokens: OAuthTokenRepository,
    private readonly audit: Audit,
  ) {
    this.requests = database.getRepository(OAuthRequestEntity);
  }

  /** Requests are listed to nobody: only the browser that made one learns its id. */
  async ask(request: Omit<OAuthRequest, 'id' | 'expiresAt'>): Promise<string> {
    const id = randomUUID();
    await this.requests.query(
      `DELETE FROM oauth_requests WHERE expires_at < now()
         OR id IN (SELECT id FROM oauth_requests ORDER BY expires_at DESC OFFSET $1)`,
      [MAX_OPEN - 1],
    );
    await this.requests.insert({ ...request, id, expiresAt: new Date(Date.now() + OPEN_MS) });
    return id;
  }

  async get(id: string): Promise<OAuthRequest> {
    const request = isUuid(id) && (await this.requests.findOneBy({ id, expiresAt: MoreThan(new Date()) }));
    if (!request) throw new ServiceError('not_found', GONE);
    return request;
  }

  /** The app is the caller's. One whose tokens have lapsed is taken up again, with its jobs and watches. */
  async approve(caller: Caller, id: string, given: Partial<Rights>, name?: string): Promise<string> {
    const request = await this.get(id);
    const { oauthClientId, origin, redirectUri, codeChallenge } = request;
    const rights: Partial<Rights> = { ...given, grants: given.grants ?? ['droplets'] };
    let code = '';
    const issueCode = async (clientId: string, transaction: EntityManager): Promise<void> => {
      await this.close(id, transaction);
      code = await this.tokens.issue('code', { clientId, origin, redirectUri, codeChallenge }, transaction);
    };

    const lapsed = await this.tokens.lapsedApp(caller.id, oauthClientId);
    if (lapsed) {
      // Any program can claim the client's id, and the person has seen nothing of the logins that it once had.
      const app = await this.access.setRights(caller, lapsed, { ...rights, logins: rights.logins ?? [] });
      await this.database.transaction(async (transaction) => {
        await this.audit.record(caller, 'client.reconnected', { client: lapsed, name: app.name }, transaction);
        await issueCode(lapsed, transaction);
      });
    } else {
      await this.access.approve(caller, name ?? request.name, rights, async (app, transaction) => {
        await this.tokens.link(app.id, oauthClientId, transaction);
        await this.clients.noteApproval(oauthClientId, transaction);
        await issueCode(app.id, transaction);
      });
    }
    return answerTo(request, { code });
  }

  async deny(caller: Caller, id: string): Promise<string> {
    const request = await this.get(id);
    await this.database.transaction(async (transaction) => {
      await this.close(id, transaction);
      await this.audit.record(caller, 'client.denied', { request: id, name: request.name }, transaction);
    });
    return answerTo(request, { error: 'access_denied' });
  }

  private async close(id: string, transaction: EntityManager): Promise<void> {
    if ((await transaction.delete(OAuthRequestEntity, { id })).affected !== 1) throw new ServiceError('conflict', GONE);
  }
}

function answerTo({ redirectUri, state, origin }: OAuthRequest, answer: Record<string, string>): string {
  const url = new URL(redirectUri);
  const parameters = { ...answer, ...(state !== null && { state }), iss: origin };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.href;
}

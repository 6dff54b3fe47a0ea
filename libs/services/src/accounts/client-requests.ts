import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, In, LessThan, type Repository } from 'typeorm';
import { Audit } from '../audit/audit.js';
import { isUuid } from '../database/columns.js';
import { ClientRequestEntity } from '../database/entities/consent.entities.js';
import { ServiceError } from '../errors.js';
import { type Listing, pageOf, type PageRequest } from '../database/listing.js';
import { admins, Notices } from '../events/notices.js';
import { AccessService, type KeyedClient } from './access.service.js';
import type { ClientRequest, ClientRequestStatus, Introduction } from '../domain/client-request.js';
import { ClientRepository, type Rights } from '../access/client.repository.js';
import { Gate } from '../access/gate.js';
import { hashKey, isSameHash, newAppKey, newRequestToken } from '../access/keys.js';
import type { Caller } from '../domain/policy.js';

const MAX_PENDING_REQUESTS = 20;
/** For the operator to decide, and then again for the app to collect its key. */
const OPEN_MS = 60 * 60_000;
const KEPT_MS = 7 * 24 * 60 * 60_000;

export interface ClientRequestQuery extends PageRequest {
  status?: ClientRequestStatus;
}

/** How an unknown app asks to be approved. Its key is made only when it collects it, so none is ever stored. */
@Injectable()
export class ClientRequests {
  private readonly requests: Repository<ClientRequestEntity>;

  constructor(
    private readonly database: DataSource,
    private readonly gate: Gate,
    private readonly access: AccessService,
    private readonly clients: ClientRepository,
    private readonly audit: Audit,
    private readonly notices: Notices,
  ) {
    this.requests = database.getRepository(ClientRequestEntity);
  }

  /** The token is given out this once; only its hash is kept. */
  async ask(introduction: Introduction, address: string): Promise<{ request: ClientRequest; token: string }> {
    this.gate.demandOpen();
    await this.expire();
    await this.requests.delete({ expiresAt: LessThan(new Date(Date.now() - KEPT_MS)) });
    const [id, token] = [randomUUID(), newRequestToken()];
    const expiresAt = new Date(Date.now() + OPEN_MS);
    await this.database.transaction(async (transaction) => {
      await transaction.query(`SELECT pg_advisory_xact_lock(hashtextextended('client requests', 0))`);
      if ((await transaction.countBy(ClientRequestEntity, { status: 'pending' })) >= MAX_PENDING_REQUESTS) {
        throw new ServiceError('rate_limited', `${MAX_PENDING_REQUESTS} apps already wait for the operator.`);
      }
      const row = { ...introduction, id, status: 'pending', address, tokenHash: hashKey(token), expiresAt } as const;
      await transaction.insert(ClientRequestEntity, row);
    });
    const { name, grants } = introduction;
    await this.notices.send(
      'client.requested',
      { request: id, name, grants, expiresAt: expiresAt.toISOString() },
      admins,
    );
    return { request: await this.get(id), token };
  }

  /** The app's key, once; or its request while that is pending. */
  async collect(id: string, token: string | undefined): Promise<KeyedClient | { request: ClientRequest }> {
    this.gate.demandOpen();
    const request = await this.find(id);
    if (!request || !isSameHash(request.tokenHash, hashKey(token ?? ''))) {
      throw new ServiceError('unauthorized', 'Send the token of this request as "Authorization: Bearer TOKEN".');
    }
    if (request.status === 'pending') return { request };
    if (request.status === 'denied') throw new ServiceError('forbidden', 'The operator denied the request.');

    const [clientId, key] = [request.clientId ?? '', newAppKey()];
    const client = await this.database.transaction(async (transaction) => {
      await this.move(id, 'approved', { status: 'collected' }, transaction);
      const isThere = await this.clients.change(clientId, { keyHash: hashKey(key) }, transaction);
      const app = isThere && (await this.clients.find(clientId, transaction));
      if (!app) throw new ServiceError('forbidden', 'The operator has revoked the approval.');
      const actor = { kind: 'app', id: clientId, person: { id: app.userId } } as const;
      await this.audit.record(actor, 'client.key_collected', { client: clientId, request: id }, transaction);
      return app;
    });
    await this.gate.refresh();
    return { client, key };
  }

  /** Newest first. */
  async list(query: ClientRequestQuery): Promise<Listing<ClientRequest>> {
    await this.expire();
    const { status, cursor, limit } = query;
    const where = { ...(status && { status }), ...(cursor && { position: LessThan(cursor) }) };
    const rows = await this.requests.find({ where, order: { position: 'DESC' }, take: limit + 1 });
    return pageOf(rows, query, ({ position }) => position);
  }

  async get(id: string): Promise<ClientRequest> {
    const request = await this.find(id);
    if (!request) throw new ServiceError('not_found', `There is no request with the id "${id}".`);
    return request;
  }

  /** Unless the operator names grants, the app gets the least that is of use, whatever it asked for. */
  async approve(caller: Caller, id: string, rights: Partial<Rights>, name?: string): Promise<ClientRequest> {
    const request = await this.get(id);
    const grants = rights.grants ?? ['droplets'];
    const expiresAt = new Date(Date.now() + OPEN_MS);
    await this.access.approve(caller, name ?? request.name, { ...rights, grants }, (client, transaction) =>
      this.move(id, 'pending', { status: 'approved', clientId: client.id, expiresAt }, transaction),
    );
    return this.get(id);
  }

  async deny(caller: Caller, id: string): Promise<ClientRequest> {
    const { name } = await this.get(id);
    await this.database.transaction(async (transaction) => {
      await this.move(id, 'pending', { status: 'denied' }, transaction);
      await this.audit.record(caller, 'client.denied', { request: id, name }, transaction);
    });
    return this.get(id);
  }

  private async find(id: string): Promise<ClientRequestEntity | null> {
    if (!isUuid(id)) return null;
    await this.expire();
    return this.requests.findOneBy({ id });
  }

  private async expire(): Promise<void> {
    const overdue = { status: In(['pending', 'approved']), expiresAt: LessThan(new Date()) };
    await this.requests.update(overdue, { status: 'expired' });
  }

  private async move(
    id: string,
    from: ClientRequestStatus,
    changes: Partial<ClientRequestEntity>,
    transaction: EntityManager,
  ): Promise<void> {
    if ((await transaction.update(ClientRequestEntity, { id, status: from }, changes)).affected === 1) return;
    const { status } = await transaction.findOneByOrFail(ClientRequestEntity, { id });
    throw new ServiceError('conflict', `The request is not ${from}; its status is "${status}".`);
  }
}

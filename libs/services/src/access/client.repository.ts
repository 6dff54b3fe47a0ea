import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, In, type Repository } from 'typeorm';
import { isUuid } from '../database/columns.js';
import { ClientEntity, RevokedClientEntity } from '../database/entities/access.entities.js';
import type { Grant } from '../domain/policy.js';

export interface Client {
  id: string;
  name: string;
  /** Whose it is. */
  userId: string;
  keyHash: string;
  grants: Grant[];
  logins: string[];
  isHeldToLogins: boolean;
  droplets: string[] | null;
  tools: string[] | null;
  requestsPerMinute: number | null;
  isPaused: boolean;
  createdAt: Date;
}

export type Rights = Pick<Client, 'grants' | 'logins' | 'isHeldToLogins' | 'droplets' | 'tools' | 'requestsPerMinute'>;

export interface ClientName {
  name: string;
  isRevoked: boolean;
}

@Injectable()
export class ClientRepository {
  private readonly clients: Repository<ClientEntity>;

  constructor(database: DataSource) {
    this.clients = database.getRepository(ClientEntity);
  }

  all(where: { userId?: string } = {}): Promise<Client[]> {
    return this.clients.find({ where, order: { createdAt: 'ASC' } });
  }

  async find(id: string, manager: EntityManager = this.clients.manager): Promise<Client | null> {
    return isUuid(id) ? manager.findOneBy(ClientEntity, { id }) : null;
  }

  /** Newest first. */
  revoked(): Promise<RevokedClientEntity[]> {
    return this.clients.manager.find(RevokedClientEntity, { order: { revokedAt: 'DESC' } });
  }

  /** Of the apps that these records name, approved or revoked. */
  async namesIn(records: { clientId: string | null }[]): Promise<Map<string | null, ClientName>> {
    const ids = [...new Set(records.flatMap(({ clientId }) => clientId ?? []))];
    const names = new Map<string | null, ClientName>();
    for (const entity of [ClientEntity, RevokedClientEntity]) {
      const missing = ids.filter((id) => !names.has(id));
      if (missing.length === 0) break;
      const rows = await this.clients.manager.findBy<{ id: string; name: string }>(entity, { id: In(missing) });
      for (const { id, name } of rows) names.set(id, { name, isRevoked: entity === RevokedClientEntity });
    }
    return names;
  }

  add(client: Pick<Client, 'name' | 'userId' | 'keyHash'> & Rights, transaction: EntityManager): Promise<Client> {
    return transaction.save(ClientEntity, { id: randomUUID(), isPaused: false, ...client });
  }

  async change(
    id: string,
    changes: Partial<Rights & Pick<Client, 'keyHash' | 'isPaused'>>,
    transaction: EntityManager,
  ): Promise<boolean> {
    return (await transaction.update(ClientEntity, { id }, changes)).affected === 1;
  }

  async revoke(id: string, name: string, transaction: EntityManager): Promise<void> {
    const { affected } = await transaction.delete(ClientEntity, { id });
    if (affected === 1) await transaction.insert(RevokedClientEntity, { id, name });
  }
}

import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import { isUuid } from '../database/columns.js';
import { ClientEntity } from '../database/entities/access.entities.js';
import type { Grant } from './policy.js';

export interface Client {
  id: string;
  name: string;
  keyHash: string;
  grants: Grant[];
  logins: string[];
  isHeldToLogins: boolean;
  droplets: string[] | null;
  requestsPerMinute: number | null;
  isPaused: boolean;
  createdAt: Date;
}

export type Rights = Pick<Client, 'grants' | 'logins' | 'isHeldToLogins' | 'droplets' | 'requestsPerMinute'>;

@Injectable()
export class ClientRepository {
  private readonly clients: Repository<ClientEntity>;

  constructor(database: DataSource) {
    this.clients = database.getRepository(ClientEntity);
  }

  all(): Promise<Client[]> {
    return this.clients.find({ order: { createdAt: 'ASC' } });
  }

  async find(id: string): Promise<Client | null> {
    return isUuid(id) ? this.clients.findOneBy({ id }) : null;
  }

  add(client: Pick<Client, 'name' | 'keyHash'> & Rights, transaction: EntityManager): Promise<Client> {
    return transaction.save(ClientEntity, { id: randomUUID(), isPaused: false, ...client });
  }

  async change(
    id: string,
    changes: Partial<Rights & Pick<Client, 'keyHash' | 'isPaused'>>,
    transaction: EntityManager,
  ): Promise<boolean> {
    return (await transaction.update(ClientEntity, { id }, changes)).affected === 1;
  }

  async remove(id: string, transaction: EntityManager): Promise<void> {
    await transaction.delete(ClientEntity, { id });
  }
}

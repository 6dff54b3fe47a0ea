import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type Repository } from 'typeorm';
import { isUuid } from '../database/columns.js';
import { ClientEntity } from '../database/entities/access.entities.js';
import type { Grant } from './policy.js';

export interface Client {
  id: string;
  name: string;
  keyHash: string;
  grants: Grant[];
  logins: string[];
  createdAt: Date;
}

export type Rights = Pick<Client, 'grants' | 'logins'>;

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

  add(client: Pick<Client, 'name' | 'keyHash'> & Rights): Promise<Client> {
    return this.clients.save({ id: randomUUID(), ...client });
  }

  async setRights(id: string, rights: Rights): Promise<void> {
    await this.clients.update({ id }, rights);
  }

  async remove(id: string): Promise<void> {
    await this.clients.delete({ id });
  }
}

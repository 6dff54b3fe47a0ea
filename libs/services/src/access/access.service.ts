import { Injectable } from '@nestjs/common';
import { ServiceError } from '../errors.js';
import { type Client, ClientRepository } from './client.repository.js';
import { Gate } from './gate.js';
import { hashKey, newAppKey } from './keys.js';
import type { Grant } from './policy.js';
import { type Settings, SettingsRepository } from './settings.repository.js';

/** The operator's decisions about apps. Each holds in this process by the time that it returns. */
@Injectable()
export class AccessService {
  constructor(
    private readonly gate: Gate,
    private readonly clients: ClientRepository,
    private readonly settings: SettingsRepository,
  ) {}

  readSettings(): Promise<Settings> {
    return this.settings.read();
  }

  async changeSettings(changes: Partial<Settings>): Promise<Settings> {
    await this.settings.write(changes);
    await this.gate.refresh();
    return this.settings.read();
  }

  listClients(): Promise<Client[]> {
    return this.clients.all();
  }

  async getClient(id: string): Promise<Client> {
    const client = await this.clients.find(id);
    if (!client) throw new ServiceError('not_found', `There is no app with the id "${id}".`);
    return client;
  }

  /** The key is given out this once; only its hash is kept. */
  async approve(name: string, grants: Grant[]): Promise<{ client: Client; key: string }> {
    const key = newAppKey();
    const client = await this.clients.add({ name, grants, keyHash: hashKey(key) });
    await this.gate.refresh();
    return { client, key };
  }

  async setGrants(id: string, grants: Grant[]): Promise<Client> {
    const client = await this.getClient(id);
    await this.clients.setGrants(id, grants);
    await this.gate.refresh();
    return { ...client, grants };
  }

  async revoke(id: string): Promise<void> {
    await this.getClient(id);
    await this.clients.remove(id);
    await this.gate.refresh();
  }
}

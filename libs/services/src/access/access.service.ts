import { Injectable } from '@nestjs/common';
import { ServiceError } from '../errors.js';
import { LoginRepository } from '../vault/login.repository.js';
import { type Client, ClientRepository, type Rights } from './client.repository.js';
import { Gate } from './gate.js';
import { hashKey, newAppKey } from './keys.js';
import { type Settings, SettingsRepository } from './settings.repository.js';

/** The operator's decisions about apps. Each holds in this process by the time that it returns. */
@Injectable()
export class AccessService {
  constructor(
    private readonly gate: Gate,
    private readonly clients: ClientRepository,
    private readonly settings: SettingsRepository,
    private readonly logins: LoginRepository,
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
  async approve(name: string, rights: Rights): Promise<{ client: Client; key: string }> {
    await this.checkLogins(rights.logins);
    const key = newAppKey();
    const client = await this.clients.add({ name, ...rights, keyHash: hashKey(key) });
    await this.gate.refresh();
    return { client, key };
  }

  /** Replaces the lists that are given. */
  async setRights(id: string, changes: Partial<Rights>): Promise<Client> {
    const client = await this.getClient(id);
    const { grants = client.grants, logins = client.logins } = changes;
    await this.checkLogins(changes.logins ?? []);
    await this.clients.setRights(id, { grants, logins });
    await this.gate.refresh();
    return { ...client, grants, logins };
  }

  async revoke(id: string): Promise<void> {
    await this.getClient(id);
    await this.clients.remove(id);
    await this.gate.refresh();
  }

  private async checkLogins(ids: string[]): Promise<void> {
    const known = new Set((await this.logins.all()).map(({ id }) => id));
    const unknown = ids.find((id) => !known.has(id));
    if (unknown === undefined) return;
    throw new ServiceError('invalid_input', `There is no login with the id "${unknown.slice(0, 100)}".`);
  }
}

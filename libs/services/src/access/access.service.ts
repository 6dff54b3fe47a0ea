import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { JsonObject } from '#recipes';
import { ApprovalRepository } from '../approvals/approval.repository.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { checkName } from '../catalog/names.js';
import { ServiceError } from '../errors.js';
import { LoginRepository } from '../vault/login.repository.js';
import { type Client, ClientRepository, type Rights } from './client.repository.js';
import { Gate } from './gate.js';
import { hashKey, newAppKey } from './keys.js';
import { OPERATOR } from './policy.js';
import { type Settings, SettingsRepository } from './settings.repository.js';

export interface KeyedClient {
  client: Client;
  /** Given out this once; only its hash is kept. */
  key: string;
}

const NO_RIGHTS: Rights = { grants: [], logins: [], isHeldToLogins: false, droplets: null, requestsPerMinute: null };

/** The operator's decisions about apps. Each is audited, and holds in this process by the time that it returns. */
@Injectable()
export class AccessService {
  constructor(
    private readonly database: DataSource,
    private readonly gate: Gate,
    private readonly clients: ClientRepository,
    private readonly settings: SettingsRepository,
    private readonly logins: LoginRepository,
    private readonly approvals: ApprovalRepository,
    private readonly audit: Audit,
  ) {}

  readSettings(): Promise<Settings> {
    return this.settings.read();
  }

  async changeSettings(changes: Partial<Settings>): Promise<Settings> {
    const given = withoutUndefined(changes);
    if (Object.keys(given).length > 0) {
      const data = { ...given, ...difference(await this.settings.read(), given) };
      await this.commit('settings.changed', data, (transaction) => this.settings.write(given, transaction));
    }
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

  /** `alongside` runs in the same transaction, and can undo the approval by throwing. */
  async approve(
    name: string,
    given: Partial<Rights>,
    alongside?: (client: Client, transaction: EntityManager) => Promise<void>,
  ): Promise<KeyedClient> {
    const rights = { ...NO_RIGHTS, ...(await this.checked(given)) };
    const key = newAppKey();
    const client = await this.database.transaction(async (transaction) => {
      const added = await this.clients.add({ name, ...rights, keyHash: hashKey(key) }, transaction);
      await this.audit.record(OPERATOR, 'client.approved', { client: added.id, name, ...rights }, transaction);
      await alongside?.(added, transaction);
      return added;
    });
    await this.gate.refresh();
    return { client, key };
  }

  /** Replaces what is given. */
  async setRights(id: string, given: Partial<Rights>): Promise<Client> {
    const before = await this.getClient(id);
    const changes = await this.checked(given);
    if (Object.keys(changes).length > 0) {
      const data = { client: id, name: before.name, ...changes, ...difference(before, changes) };
      await this.commit('client.changed', data, (transaction) => this.clients.change(id, changes, transaction));
    }
    return this.getClient(id);
  }

  /** The old key stops working. The app keeps its id, and so its rights, jobs and watches. */
  async replaceKey(id: string): Promise<KeyedClient> {
    const client = await this.getClient(id);
    const key = newAppKey();
    await this.commit('client.key_replaced', { client: id, name: client.name }, (transaction) =>
      this.clients.change(id, { keyHash: hashKey(key) }, transaction),
    );
    return { client, key };
  }

  /** Ends the pause that a restore began. Changing its rights or its key does not, so that they can be put right first. */
  async confirm(id: string): Promise<Client> {
    const { name, grants, isPaused } = await this.getClient(id);
    if (isPaused) {
      await this.commit('client.confirmed', { client: id, name, grants }, (transaction) =>
        this.clients.change(id, { isPaused: false }, transaction),
      );
    }
    return this.getClient(id);
  }

  async revoke(id: string): Promise<void> {
    const { name } = await this.getClient(id);
    await this.commit('client.revoked', { client: id, name }, async (transaction) => {
      await this.clients.revoke(id, name, transaction);
      await this.approvals.denyAllOf(id, transaction);
    });
  }

  private async commit(
    type: string,
    data: JsonObject,
    change: (transaction: EntityManager) => Promise<unknown>,
  ): Promise<void> {
    await this.database.transaction(async (transaction) => {
      await this.audit.record(OPERATOR, type, data, transaction);
      await change(transaction);
    });
    await this.gate.refresh();
  }

  /** A droplet need not exist yet: an app may be held to one that it is to build. */
  private async checked(rights: Partial<Rights>): Promise<Partial<Rights>> {
    for (const droplet of rights.droplets ?? []) checkName({ droplet, name: 'any' });
    const known = new Set((await this.logins.all()).map(({ id }) => id));
    const unknown = rights.logins?.find((id) => !known.has(id));
    if (unknown !== undefined) {
      throw new ServiceError('invalid_input', `There is no login with the id "${unknown.slice(0, 100)}".`);
    }
    return withoutUndefined(rights);
  }
}

function withoutUndefined<T extends object>(changes: T): T {
  return Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) as T;
}

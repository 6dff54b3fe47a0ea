import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { JsonObject } from '#recipes';
import { ApprovalRepository } from '../approvals/approval.repository.js';
import { type Actor, Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { ServiceError } from '../errors.js';
import { LoginRepository } from '../access/login.repository.js';
import { withoutUndefined } from '../without-undefined.js';
import { checkReach } from './check-reach.js';
import { type Client, ClientRepository, type Rights } from '../access/client.repository.js';
import { Gate } from '../access/gate.js';
import { hashKey, newAppKey } from '../access/keys.js';
import { OAuthTokenRepository } from '../access/oauth-token.repository.js';
import { type Caller, demand, demandLogin, may, overseenBy } from '../domain/policy.js';
import { type Settings, SettingsRepository } from '../access/settings.repository.js';

export interface KeyedClient {
  client: Client;
  /** Given out this once; only its hash is kept. */
  key: string;
}

const NO_RIGHTS: Rights = {
  grants: [],
  logins: [],
  isHeldToLogins: false,
  droplets: null,
  tools: null,
  requestsPerMinute: null,
};

/** Decisions about apps, by their people or an admin. Each is audited, and holds in this process by the time that it returns. */
@Injectable()
export class AccessService {
  constructor(
    private readonly database: DataSource,
    private readonly gate: Gate,
    private readonly clients: ClientRepository,
    private readonly settings: SettingsRepository,
    private readonly logins: LoginRepository,
    private readonly approvals: ApprovalRepository,
    private readonly oauthTokens: OAuthTokenRepository,
    private readonly audit: Audit,
  ) {}

  readSettings(): Promise<Settings> {
    return this.settings.read();
  }

  async changeSettings(caller: Caller, changes: Partial<Settings>): Promise<Settings> {
    const given = withoutUndefined(changes);
    if (Object.keys(given).length > 0) {
      const data = { ...given, ...difference(await this.settings.read(), given) };
      await this.commit(caller, 'settings.changed', data, (transaction) => this.settings.write(given, transaction));
    }
    return this.settings.read();
  }

  listClients(caller: Caller): Promise<Client[]> {
    return this.clients.all(overseenBy(caller));
  }

  /** Another person's app is as good as absent, except to an admin. */
  async getClient(caller: Caller, id: string): Promise<Client> {
    const client = await this.clients.find(id);
    if (!client || (client.userId !== caller.id && !may(caller, 'admin'))) {
      throw new ServiceError('not_found', `There is no app with the id "${id}".`);
    }
    return client;
  }

  /** The app is the caller's. `alongside` runs in the same transaction, and can undo the approval by throwing. */
  async approve(
    caller: Caller,
    name: string,
    given: Partial<Rights>,
    alongside?: (client: Client, transaction: EntityManager) => Promise<void>,
  ): Promise<KeyedClient> {
    const rights = { ...NO_RIGHTS, ...(await this.checked(caller, given)) };
    const key = newAppKey();
    const client = await this.database.transaction(async (transaction) => {
      const added = await this.clients.add({ name, userId: caller.id, ...rights, keyHash: hashKey(key) }, transaction);
      await this.audit.record(caller, 'client.approved', { client: added.id, name, ...rights }, transaction);
      await alongside?.(added, transaction);
      return added;
    });
    await this.gate.refresh();
    return { client, key };
  }

  /** Replaces what is given. */
  async setRights(caller: Caller, id: string, given: Partial<Rights>): Promise<Client> {
    const before = await this.getClient(caller, id);
    const changes = await this.checked(caller, given, before);
    if (Object.keys(changes).length > 0) {
      const data = { client: id, name: before.name, ...changes, ...difference(before, changes) };
      await this.commit(caller, 'client.changed', data, (transaction) => this.clients.change(id, changes, transaction));
    }
    return this.getClient(caller, id);
  }

  /** The old key, or its OAuth tokens, stop working. The app keeps its id, and so its rights, jobs and watches. */
  async replaceKey(caller: Caller, id: string): Promise<KeyedClient> {
    const client = await this.getClient(caller, id);
    if (client.userId !== caller.id) {
      throw new ServiceError('forbidden', "An app's key opens its person's logins, so only they can replace it.");
    }
    const key = newAppKey();
    await this.commit(caller, 'client.key_replaced', { client: id, name: client.name }, async (transaction) => {
      await this.clients.change(id, { keyHash: hashKey(key) }, transaction);
      await this.oauthTokens.unlink(id, transaction);
    });
    return { client, key };
  }

  /** Ends the pause that a restore began. Changing its rights or its key does not, so that they can be put right first. */
  async confirm(caller: Caller, id: string): Promise<Client> {
    const { name, grants, isPaused } = await this.getClient(caller, id);
    if (isPaused) {
      await this.commit(caller, 'client.confirmed', { client: id, name, grants }, (transaction) =>
        this.clients.change(id, { isPaused: false }, transaction),
      );
    }
    return this.getClient(caller, id);
  }

  async revoke(caller: Caller, id: string): Promise<void> {
    await this.withdraw(caller, await this.getClient(caller, id));
  }

  /** Revokes an app, for an actor whose right to do so is known. */
  async withdraw(actor: Actor, { id, name }: Client): Promise<void> {
    await this.commit(actor, 'client.revoked', { client: id, name }, async (transaction) => {
      await this.clients.revoke(id, name, transaction);
      await this.approvals.denyAllOf(actor, { clientId: id }, transaction);
    });
  }

  private async commit(
    actor: Actor,
    type: string,
    data: JsonObject,
    change: (transaction: EntityManager) => Promise<unknown>,
  ): Promise<void> {
    await this.database.transaction(async (transaction) => {
      await this.audit.record(actor, type, data, transaction);
      await change(transaction);
    });
    await this.gate.refresh();
  }

  /** Nobody gives an app what they lack. What it has beyond its person's rights has no effect. */
  private async checked(caller: Caller, rights: Partial<Rights>, before?: Client): Promise<Partial<Rights>> {
    const known = await this.logins.ids();
    checkReach(rights, (id) => known.has(id));
    for (const grant of rights.grants ?? []) if (!before?.grants.includes(grant)) demand(caller, grant);
    for (const login of rights.logins ?? []) if (!before?.logins.includes(login)) demandLogin(caller, login);
    return withoutUndefined(rights);
  }
}

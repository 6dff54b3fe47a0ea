import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { ApprovalRepository } from '../approvals/approval.repository.js';
import { type Actor, Audit, userIdOf } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { ServiceError } from '../errors.js';
import { LoginRepository } from '../access/login.repository.js';
import { withoutUndefined } from '../without-undefined.js';
import { checkReach } from './check-reach.js';
import { ClientRepository } from '../access/client.repository.js';
import { Gate } from '../access/gate.js';
import { hashKey, newUserKey } from '../access/keys.js';
import { PassRepository } from '../access/pass.repository.js';
import { OPERATOR_ID } from '../domain/policy.js';
import {
  isInvited,
  type ProviderLink,
  type User,
  type UserDetails,
  UserRepository,
} from '../access/user.repository.js';

export interface KeyedUser {
  user: User;
  /** Given out this once; only its hash is kept. */
  key: string;
}

type NewUser = Partial<UserDetails> & Pick<UserDetails, 'name'>;

/** Who the people are. Each change is audited, and holds in this process by the time that it returns. */
@Injectable()
export class UsersService {
  constructor(
    private readonly database: DataSource,
    private readonly gate: Gate,
    private readonly users: UserRepository,
    private readonly clients: ClientRepository,
    private readonly logins: LoginRepository,
    private readonly passes: PassRepository,
    private readonly approvals: ApprovalRepository,
    private readonly audit: Audit,
  ) {}

  list(): Promise<User[]> {
    return this.users.all();
  }

  async get(id: string): Promise<User> {
    const user = await this.users.find(id);
    if (!user) throw new ServiceError('not_found', `There is no user with the id "${id.slice(0, 100)}".`);
    return user;
  }

  async add(actor: Actor, given: NewUser): Promise<KeyedUser> {
    const key = newUserKey();
    return { user: await this.insert(actor, given, { keyHash: hashKey(key) }), key };
  }

  /** Somebody who comes through the provider, or will be invited. */
  addWithoutKey(actor: Actor, given: NewUser, link?: ProviderLink): Promise<User> {
    return this.insert(actor, given, { ...link });
  }

  private async insert(actor: Actor, given: NewUser, credential: Partial<User>): Promise<User> {
    const details = await this.checked({ ...given, roles: given.roles ?? [] });
    const id = await this.commit(details.email, undefined, async (transaction) => {
      const added = await this.users.add({ ...details, ...credential }, transaction);
      await this.audit.record(actor, 'user.added', { user: added, ...details }, transaction);
      return added;
    });
    return this.get(id);
  }

  /** Replaces what is given. */
  async change(actor: Actor, id: string, given: Partial<UserDetails>): Promise<User> {
    const before = await this.get(id);
    const changes = await this.checked(given, before);
    if (id === OPERATOR_ID && changes.roles?.includes('admin') === false) {
      throw new ServiceError('conflict', 'The operator stays an admin, so that somebody always is one.');
    }
    if (Object.keys(changes).length === 0) return before;
    await this.commit(changes.email, id, async (transaction) => {
      const data = { user: id, name: before.name, ...difference(before, changes) };
      await this.audit.record(actor, 'user.changed', data, transaction);
      const isNewEmail = changes.email !== undefined && changes.email !== before.email;
      const mark = isNewEmail && { isEmailReassigned: userIdOf(actor) !== id && !isInvited(before) };
      await this.users.change(id, { ...changes, ...mark }, transaction);
    });
    return this.get(id);
  }

  /** Only one's own: an admin who could make another's key could use their personal logins. Other sessions end. */
  async replaceKey(caller: Actor & { id: string }, usedToken = ''): Promise<KeyedUser> {
    const { id } = caller;
    if (id === OPERATOR_ID) {
      throw new ServiceError('conflict', "The operator's key is TOOLDROP_API_KEY, or a file in the home.");
    }
    const key = newUserKey();
    await this.commit(undefined, id, async (transaction) => {
      await this.audit.record(caller, 'user.key_replaced', { user: id }, transaction);
      await this.users.change(id, { keyHash: hashKey(key) }, transaction);
      await this.passes.endOthers(id, usedToken, transaction);
    });
    return { user: await this.get(id), key };
  }

  /** Ends the pause that a restore began. */
  async confirm(actor: Actor, id: string): Promise<User> {
    const { name, roles, isPaused } = await this.get(id);
    if (isPaused) {
      await this.commit(undefined, id, async (transaction) => {
        await this.audit.record(actor, 'user.confirmed', { user: id, name, roles }, transaction);
        await this.users.change(id, { isPaused: false }, transaction);
      });
    }
    return this.get(id);
  }

  /** With their key, sessions, apps, watches, personal logins and the calls that wait for approval. */
  async remove(actor: Actor, id: string): Promise<void> {
    const { name } = await this.get(id);
    if (id === OPERATOR_ID) throw new ServiceError('conflict', 'The operator cannot be deleted.');
    const apps = await this.clients.all({ userId: id });
    await this.commit(undefined, id, async (transaction) => {
      await this.audit.record(actor, 'user.deleted', { user: id, name, apps: apps.length }, transaction);
      for (const app of apps) await this.clients.revoke(app.id, app.name, transaction);
      await this.approvals.denyAllOf(actor, { userId: id }, transaction);
      await this.users.remove(id, transaction);
    });
  }

  /** One change at a time, so that `email` is still free, or that of the user `id`, when it is written. */
  private async commit<T>(
    email: string | null | undefined,
    id: string | undefined,
    change: (transaction: EntityManager) => Promise<T>,
  ): Promise<T> {
    const outcome = await this.database.transaction(async (transaction) => {
      await transaction.query(`SELECT pg_advisory_xact_lock(hashtextextended('users', 0))`);
      const holder = email ? await this.users.findByEmail(email, transaction) : null;
      if (holder && holder.id !== id) throw new ServiceError('conflict', `${holder.name} has this email address.`);
      return change(transaction);
    });
    await this.gate.refresh();
    return outcome;
  }

  private async checked(given: Partial<UserDetails>, before?: User): Promise<Partial<UserDetails>> {
    const shared = (await this.logins.holders()).filter(({ userId }) => userId === null);
    checkReach(given, (id) => shared.some((login) => login.id === id));
    const roles: User['roles'] | undefined = given.roles?.length === 0 ? ['member'] : given.roles;
    const changes = withoutUndefined({ ...given, email: given.email?.toLowerCase(), roles });
    const after = { ...before, ...changes };
    if (after.roles?.includes('admin') && (after.droplets ?? after.tools)) {
      const detail = 'An admin cannot be held to droplets or tools. Set droplets and tools to "all".';
      throw new ServiceError('invalid_input', detail);
    }
    return changes;
  }
}

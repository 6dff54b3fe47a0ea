import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, In, IsNull, type Repository } from 'typeorm';
import { isUuid } from '../database/columns.js';
import { UserEntity } from '../database/entities/user.entities.js';
import { OPERATOR_ID } from '../domain/policy.js';

export type User = Omit<UserEntity, 'removedAt'>;
export type UserDetails = Pick<User, 'name' | 'email' | 'roles' | 'droplets' | 'tools' | 'logins'>;
export type ProviderLink = Pick<User, 'identity' | 'hasGroupRoles'>;

/** Whether they have yet to join, by an invitation or through the provider. */
export function isInvited({ id, keyHash, identity }: User): boolean {
  return id !== OPERATOR_ID && keyHash === null && identity === null;
}

export interface UserName {
  id: string;
  name: string;
}

/** What a person has that must not outlast them. Their runs, jobs, approvals and audit entries stay. */
const POSSESSIONS = ['watches', 'webhooks', 'logins', 'passes', 'standing_approvals', 'own_switches'];

@Injectable()
export class UserRepository {
  private readonly users: Repository<UserEntity>;

  constructor(database: DataSource) {
    this.users = database.getRepository(UserEntity);
  }

  /** Oldest first, and so the operator. */
  all(): Promise<User[]> {
    return this.users.find({ where: { removedAt: IsNull() }, order: { createdAt: 'ASC' } });
  }

  async find(id: string): Promise<User | null> {
    return isUuid(id) ? this.users.findOneBy({ id, removedAt: IsNull() }) : null;
  }

  findByEmail(email: string, manager: EntityManager = this.users.manager): Promise<User | null> {
    return manager.findOneBy(UserEntity, { email: email.toLowerCase() });
  }

  findByIdentity(identity: string): Promise<User | null> {
    return this.users.findOneBy({ identity });
  }

  /** Also of those who have been deleted. */
  async namesOf(ids: (string | null)[]): Promise<Map<string | null, UserName>> {
    const where = { id: In([...new Set(ids)].filter((id) => id !== null)) };
    const rows = await this.users.find({ select: { id: true, name: true }, where });
    return new Map(rows.map(({ id, name }) => [id, { id, name }]));
  }

  async add(user: Partial<User>, transaction: EntityManager): Promise<string> {
    const id = randomUUID();
    await transaction.insert(UserEntity, { id, ...user });
    return id;
  }

  async change(
    id: string,
    changes: Partial<Omit<User, 'id' | 'createdAt'>>,
    transaction: EntityManager,
  ): Promise<void> {
    await transaction.update(UserEntity, { id, removedAt: IsNull() }, changes);
  }

  async remove(id: string, transaction: EntityManager): Promise<void> {
    const erased = { email: null, keyHash: null, identity: null, roles: [], removedAt: new Date() };
    await transaction.update(UserEntity, { id }, erased);
    for (const table of POSSESSIONS) await transaction.query(`DELETE FROM ${table} WHERE user_id = $1`, [id]);
  }
}

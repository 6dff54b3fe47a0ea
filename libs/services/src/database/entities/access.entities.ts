import { Column, CreateDateColumn, Entity, PrimaryColumn, Unique } from 'typeorm';
import type { Grant } from '../../domain/policy.js';
import { jsonText } from '../columns.js';
import { UserColumn } from './user.entities.js';

/** An app that a person approved. */
@Entity('clients')
@Unique('clients_key_hash_key', ['keyHash'])
export class ClientEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text')
  name!: string;

  @UserColumn()
  userId!: string;

  @Column('text', { name: 'key_hash' })
  keyHash!: string;

  @Column('text', { array: true })
  grants!: Grant[];

  /** The logins that it may name in a build or a call. */
  @Column('uuid', { array: true, default: '{}' })
  logins!: string[];

  @Column('boolean', { name: 'is_held_to_logins', default: false })
  isHeldToLogins!: boolean;

  /** Null for every droplet. */
  @Column('text', { array: true, nullable: true })
  droplets!: string[] | null;

  /** Null for every tool. */
  @Column('text', { array: true, nullable: true })
  tools!: string[] | null;

  /** Null for no limit. */
  @Column('integer', { name: 'requests_per_minute', nullable: true })
  requestsPerMinute!: number | null;

  /** From a restore until the operator confirms it. */
  @Column('boolean', { name: 'is_paused', default: false })
  isPaused!: boolean;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

/** What is kept of a revoked app, for the records that name it by its id. */
@Entity('revoked_clients')
export class RevokedClientEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text')
  name!: string;

  @CreateDateColumn({ type: 'timestamptz', name: 'revoked_at' })
  revokedAt!: Date;
}

/** A setting that the operator changed; the others have their defaults. */
@Entity('settings')
export class SettingEntity {
  @PrimaryColumn('text')
  name!: string;

  @Column(jsonText())
  value!: boolean | number | string;
}

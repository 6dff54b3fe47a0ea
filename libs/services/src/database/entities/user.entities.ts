import { Column, CreateDateColumn, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import { OPERATOR_ID, type Role } from '../../domain/policy.js';
import { DropletEntity } from './catalog.entities.js';

/** The person whose a row is. */
export function UserColumn(): PropertyDecorator {
  return Column('uuid', { name: 'user_id', default: OPERATOR_ID });
}

/** Whether the row comes of a personal login. It outlasts that login. */
export function PrivacyColumn(): PropertyDecorator {
  return Column('boolean', { name: 'is_private', default: false });
}

@Entity('users')
@Unique('users_email_key', ['email'])
@Unique('users_identity_key', ['identity'])
@Unique('users_key_hash_key', ['keyHash'])
export class UserEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text')
  name!: string;

  /** In lower case. The operator need have none. */
  @Column('text', { nullable: true })
  email!: string | null;

  @Column('text', { array: true })
  roles!: Role[];

  /** The operator's key is a setting, and is not stored. */
  @Column('text', { name: 'key_hash', nullable: true })
  keyHash!: string | null;

  /** Their provider's issuer and their subject there, once they have signed in through it. */
  @Column('text', { nullable: true })
  identity!: string | null;

  /** Whether their groups at the provider gave them their roles. */
  @Column('boolean', { name: 'has_group_roles', default: false })
  hasGroupRoles!: boolean;

  /** Somebody else changed their address after they had joined, so it does not show who they are. */
  @Column('boolean', { name: 'is_email_reassigned', default: false })
  isEmailReassigned!: boolean;

  /** Null for every droplet. */
  @Column('text', { array: true, nullable: true })
  droplets!: string[] | null;

  /** Null for every tool. */
  @Column('text', { array: true, nullable: true })
  tools!: string[] | null;

  /** The shared logins that they may name. */
  @Column('uuid', { array: true, default: '{}' })
  logins!: string[];

  /** From a restore until an admin confirms them. */
  @Column('boolean', { name: 'is_paused', default: false })
  isPaused!: boolean;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;

  /** The row stays for the records that name it, with nothing but the name. */
  @Column('timestamptz', { name: 'removed_at', nullable: true })
  removedAt!: Date | null;
}

/** A droplet's switch as one person has set it, for themselves and their apps. */
@Entity('own_switches')
export class OwnSwitchEntity {
  @PrimaryColumn('uuid', { name: 'user_id' })
  userId!: string;

  @PrimaryColumn('text', { name: 'droplet_id' })
  @ForeignKey(() => DropletEntity, { name: 'own_switches_droplet_id_fkey', onDelete: 'CASCADE' })
  droplet!: string;

  @Column('boolean')
  enabled!: boolean;
}

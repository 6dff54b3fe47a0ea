import {
  Column,
  CreateDateColumn,
  Entity,
  ForeignKey,
  Generated,
  Index,
  PrimaryColumn,
  PrimaryGeneratedColumn,
  Unique,
} from 'typeorm';
import type { ApprovalStatus } from '../../domain/approval-status.js';
import type { ClientRequestStatus } from '../../domain/client-request.js';
import type { Grant } from '../../domain/policy.js';
import type { Failure } from '../../errors.js';
import { jsonText } from '../columns.js';
import { ClientEntity } from './access.entities.js';
import { ToolEntity } from './catalog.entities.js';
import type { RunEntity } from './run.entity.js';
import { PrivacyColumn, UserColumn } from './user.entities.js';

/** An unknown app's wish to be approved. */
@Entity('client_requests')
export class ClientRequestEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('bigint')
  @Generated('increment')
  position!: string;

  @Column('text')
  status!: ClientRequestStatus;

  @Column('text')
  name!: string;

  @Column('text', { nullable: true })
  reason!: string | null;

  /** What it asked for. */
  @Column('text', { array: true })
  grants!: Grant[];

  @Column('text')
  address!: string;

  @Column('text', { name: 'token_hash' })
  tokenHash!: string;

  @Column('uuid', { name: 'client_id', nullable: true })
  clientId!: string | null;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;
}

/** One call that needs the operator's consent. It has no foreign keys, since it outlasts its tool and its app. */
@Entity('approvals')
@Unique('approvals_key_hash_key', ['keyHash'])
@Index('approvals_status_idx', ['status'])
@Index('approvals_position_idx', ['position'])
@Index('approvals_client_id_position_idx', ['clientId', 'position'])
@Index('approvals_user_id_position_idx', ['userId', 'position'])
@Index('approvals_fingerprint_idx', ['fingerprint'])
export class ApprovalEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('bigint')
  @Generated('increment')
  position!: string;

  @Column('text')
  status!: ApprovalStatus;

  @Column('uuid', { name: 'client_id', nullable: true })
  clientId!: string | null;

  @UserColumn()
  userId!: string;

  @PrivacyColumn()
  isPrivate!: boolean;

  @Column('text')
  via!: RunEntity['via'];

  @Column('text', { name: 'tool_name' })
  tool!: string;

  @Column('integer')
  version!: number;

  @Column('text')
  revision!: string;

  @Column('text', { name: 'login_id', nullable: true })
  loginId!: string | null;

  @Column('boolean', { name: 'is_destructive' })
  isDestructive!: boolean;

  /** Equal for equal calls by one caller. Keyed, so that the input cannot be found by guessing. */
  @Column('text')
  fingerprint!: string;

  /** Of the caller and its `Idempotency-Key`. */
  @Column('text', { name: 'key_hash', nullable: true })
  keyHash!: string | null;

  /** A sealed `AskedCall`. */
  @Column('bytea')
  request!: Buffer;

  /** A sealed `CallAnswer`. */
  @Column('bytea', { nullable: true })
  answer!: Buffer | null;

  /** It has a `detail` only where that is a fixed sentence of toolDrop's. */
  @Column(jsonText({ nullable: true }))
  error!: (Pick<Failure, 'code'> & Partial<Pick<Failure, 'detail'>>) | null;

  /** Sealed: the error's detail where it can quote the site, or the reason for a denial. */
  @Column('bytea', { nullable: true })
  detail!: Buffer | null;

  @Column('uuid', { name: 'standing_approval_id', nullable: true })
  standingApprovalId!: string | null;

  /** The process that claimed it, which holds an advisory lock of this name while it lives. */
  @Column('uuid', { nullable: true })
  sender!: string | null;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;

  @Column('timestamptz', { name: 'decided_at', nullable: true })
  decidedAt!: Date | null;

  @Column('uuid', { name: 'decided_by', nullable: true })
  decidedBy!: string | null;

  /** Committed before the write leaves, so a row without it was certainly not sent. */
  @Column('timestamptz', { name: 'sent_at', nullable: true })
  sentAt!: Date | null;

  @Column('timestamptz', { name: 'ended_at', nullable: true })
  endedAt!: Date | null;
}

@Entity('standing_approvals')
export class StandingApprovalEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text', { name: 'tool_name' })
  @ForeignKey(() => ToolEntity, { name: 'standing_approvals_tool_name_fkey', onDelete: 'CASCADE' })
  tool!: string;

  @Column('integer')
  version!: number;

  @Column('text')
  revision!: string;

  /** Who gave it. */
  @UserColumn()
  userId!: string;

  /** Null for whoever may call the tool. */
  @Column('uuid', { name: 'client_id', nullable: true })
  @ForeignKey(() => ClientEntity, { name: 'standing_approvals_client_id_fkey', onDelete: 'CASCADE' })
  clientId!: string | null;

  @Column('text', { name: 'login_id', nullable: true })
  loginId!: string | null;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'expires_at', nullable: true })
  expiresAt!: Date | null;
}

/** Only ever added. */
@Entity('audit_log')
@Index('audit_log_client_id_id_idx', ['clientId', 'id'])
@Index('audit_log_user_id_id_idx', ['userId', 'id'])
export class AuditEntity {
  @PrimaryGeneratedColumn('increment', { type: 'bigint' })
  id!: string;

  @Column('text')
  type!: string;

  @Column('text')
  actor!: 'operator' | 'user' | 'app' | 'tooldrop';

  /** The person who acted, or whose app did. */
  @Column('uuid', { name: 'user_id', nullable: true })
  userId!: string | null;

  /** The app that acted, or else the one that the entry is about. */
  @Column('uuid', { name: 'client_id', nullable: true })
  clientId!: string | null;

  @Column(jsonText())
  data!: object;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

export const CONSENT_ENTITIES = [ClientRequestEntity, ApprovalEntity, StandingApprovalEntity, AuditEntity];

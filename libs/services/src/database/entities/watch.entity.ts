import { Column, CreateDateColumn, Entity, ForeignKey, Generated, Index, PrimaryColumn, Unique } from 'typeorm';
import type { PausedBy, Timing } from '../../domain/watch.js';
import { jsonText } from '../columns.js';
import { ClientEntity } from './access.entities.js';
import { PrivacyColumn, UserColumn } from './user.entities.js';

/** It has no foreign key to its tool: when that is deleted, the watch fails and says so. */
@Entity('watches')
@Unique('watches_feed_hash_key', ['feedHash'])
export class WatchEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('bigint')
  @Generated('increment')
  position!: string;

  @Column('text', { nullable: true })
  name!: string | null;

  @Column('text', { name: 'tool_name' })
  tool!: string;

  @Column('uuid', { name: 'client_id', nullable: true })
  @ForeignKey(() => ClientEntity, { name: 'watches_client_id_fkey', onDelete: 'CASCADE' })
  clientId!: string | null;

  @UserColumn()
  userId!: string;

  @PrivacyColumn()
  isPrivate!: boolean;

  @Column(jsonText())
  timing!: Timing;

  @Column('text', { name: 'paused_by', nullable: true })
  pausedBy!: PausedBy | null;

  /** An envelope of the `Cipher` with `WatchSettings`. */
  @Column('bytea')
  settings!: Buffer;

  /** An envelope with the `Snapshot` that the next run is compared with. */
  @Column('bytea', { nullable: true, select: false })
  baseline!: Buffer | null;

  /** An envelope with a `RunReport`. */
  @Column('bytea', { name: 'last_run', nullable: true })
  lastRun!: Buffer | null;

  /** Counts runs and edits, so that a run which another has overtaken stores nothing. */
  @Column('integer', { default: 1 })
  revision!: number;

  /** Failed runs in a row. */
  @Column('integer', { default: 0 })
  failures!: number;

  /** Whether `watch.failing` has been sent, and `watch.recovered` not yet. */
  @Column('boolean', { name: 'is_failing', default: false })
  isFailing!: boolean;

  /** Of the token in its feed's address. */
  @Column('text', { name: 'feed_hash', nullable: true })
  feedHash!: string | null;

  @Column('timestamptz', { name: 'changed_at', nullable: true })
  changedAt!: Date | null;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

@Entity('watch_runs')
@Index('watch_runs_watch_id_revision_idx', ['watchId', 'revision'])
export class WatchRunEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('uuid', { name: 'watch_id' })
  @ForeignKey(() => WatchEntity, { name: 'watch_runs_watch_id_fkey', onDelete: 'CASCADE' })
  watchId!: string;

  /** The watch's, when the run began. */
  @Column('integer')
  revision!: number;

  @Column('boolean', { name: 'has_failed' })
  hasFailed!: boolean;

  /** An envelope with a `RunReport`. */
  @Column('bytea')
  report!: Buffer;
}

import { Column, Entity, Index, PrimaryGeneratedColumn } from 'typeorm';
import type { Strategy } from '#recipes';
import type { RunStep } from '../../domain/droplet.js';
import { jsonText } from '../columns.js';
import { PrivacyColumn, UserColumn } from './user.entities.js';

/** One call. It has no foreign keys: it is written after the call, when its tool or app may be gone. */
@Entity('runs')
@Index('runs_tool_name_id_idx', ['tool', 'id'])
@Index('runs_started_at_idx', ['startedAt'])
@Index('runs_request_id_idx', ['requestId'])
@Index('runs_failed_idx', ['id'], { where: 'error IS NOT NULL' })
@Index('runs_user_id_id_idx', ['userId', 'id'])
export class RunEntity {
  @PrimaryGeneratedColumn('increment', { type: 'bigint' })
  id!: string;

  @Column('text', { name: 'tool_name' })
  tool!: string;

  @Column('integer')
  version!: number;

  @Column('uuid', { name: 'client_id', nullable: true })
  clientId!: string | null;

  @UserColumn()
  userId!: string;

  @PrivacyColumn()
  isPrivate!: boolean;

  @Column('text')
  via!: 'rest' | 'mcp' | 'watch' | 'batch';

  @Column('text', { name: 'request_id', nullable: true })
  requestId!: string | null;

  @Column('text', { nullable: true })
  strategy!: Strategy | 'chain' | null;

  @Column('integer', { name: 'row_count', nullable: true })
  rowCount!: number | null;

  /** A sealed `Failure`. */
  @Column('bytea', { nullable: true })
  error!: Buffer | null;

  @Column(jsonText({ nullable: true }))
  steps!: RunStep[] | null;

  @Column('double precision', { name: 'duration_ms' })
  durationMs!: number;

  @Column('timestamptz', { name: 'started_at' })
  startedAt!: Date;
}

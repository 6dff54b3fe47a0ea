import { Column, CreateDateColumn, Entity, ForeignKey, Generated, Index, PrimaryColumn } from 'typeorm';
import type { Failure } from '../../errors.js';
import type { JobStage, JobStatus } from '../../jobs/job.js';
import { jsonText } from '../columns.js';

@Entity('jobs')
@Index('jobs_status_idx', ['status'])
@Index('jobs_position_idx', ['position'])
export class JobEntity {
  @PrimaryColumn('uuid')
  id!: string;

  /** The order of creation, for paging. */
  @Column('bigint')
  @Generated('increment')
  position!: string;

  @Column('text')
  status!: JobStatus;

  @Column('text')
  stage!: JobStage;

  /** The app that started it, or null for the operator. */
  @Column('uuid', { name: 'client_id', nullable: true })
  clientId!: string | null;

  /** The full name of the tool that it builds. */
  @Column('text', { name: 'tool_name' })
  tool!: string;

  /** Whether a tool of that name gets a next version, or is a conflict. */
  @Column('boolean', { name: 'may_replace' })
  mayReplace!: boolean;

  /** The version that it published. */
  @Column('integer', { nullable: true })
  version!: number | null;

  /** One JSON object a line, so that a line is appended without reading the others. */
  @Column('text', { default: '' })
  log!: string;

  /** A `BuildReport`. */
  @Column(jsonText({ nullable: true }))
  report!: object | null;

  /** While the job runs, the failure of an attempt that is about to be repeated. */
  @Column(jsonText({ nullable: true }))
  error!: Failure | null;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;

  @Column('timestamptz', { name: 'ended_at', nullable: true })
  endedAt!: Date | null;
}

/** What a build's stages hand to each other. Every column is an envelope of the `Cipher`. */
@Entity('captures')
export class CaptureEntity {
  @PrimaryColumn('uuid', { name: 'job_id' })
  @ForeignKey(() => JobEntity, { name: 'captures_job_id_fkey', onDelete: 'CASCADE' })
  jobId!: string;

  @Column('bytea')
  request!: Buffer;

  @Column('bytea', { nullable: true })
  capture!: Buffer | null;

  @Column('bytea', { nullable: true })
  draft!: Buffer | null;

  @Column('bytea', { nullable: true })
  evidence!: Buffer | null;

  @Column('bytea', { nullable: true })
  validated!: Buffer | null;
}

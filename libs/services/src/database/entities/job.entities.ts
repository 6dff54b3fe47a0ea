import { Column, CreateDateColumn, Entity, ForeignKey, Generated, Index, PrimaryColumn } from 'typeorm';
import type { BatchProgress } from '../../domain/batch.js';
import type { JobKind, JobStage, JobStatus } from '../../domain/job.js';
import { jsonText } from '../columns.js';
import { PrivacyColumn, UserColumn } from './user.entities.js';

@Entity('jobs')
@Index('jobs_status_idx', ['status'])
@Index('jobs_position_idx', ['position'])
@Index('jobs_client_id_position_idx', ['clientId', 'position'])
@Index('jobs_tool_name_position_idx', ['tool', 'position'])
@Index('jobs_user_id_position_idx', ['userId', 'position'])
export class JobEntity {
  @PrimaryColumn('uuid')
  id!: string;

  /** The order of creation, for paging. */
  @Column('bigint')
  @Generated('increment')
  position!: string;

  @Column('text', { default: 'build' })
  kind!: JobKind;

  @Column('text')
  status!: JobStatus;

  @Column('text')
  stage!: JobStage;

  @UserColumn()
  userId!: string;

  @PrivacyColumn()
  isPrivate!: boolean;

  /** The app that started it, if one did. */
  @Column('uuid', { name: 'client_id', nullable: true })
  clientId!: string | null;

  /** The full name of the tool that it is for. */
  @Column('text', { name: 'tool_name', nullable: true })
  tool!: string | null;

  @Column('uuid', { name: 'login_id', nullable: true })
  loginId!: string | null;

  /** The `id` of the open question, from when it is asked until its answer is read. */
  @Column(jsonText({ nullable: true }))
  question!: object | null;

  /** An envelope of the `Cipher` with `JobQuestions`. */
  @Column('bytea', { nullable: true })
  interview!: Buffer | null;

  /** An envelope of the `Cipher`, erased as it is read. */
  @Column('bytea', { nullable: true })
  answer!: Buffer | null;

  /** Whether a tool of that name gets a next version, or is a conflict. */
  @Column('boolean', { name: 'may_replace' })
  mayReplace!: boolean;

  /** A sealed `Change`, if it starts from a version. */
  @Column('bytea', { nullable: true })
  change!: Buffer | null;

  /** The build that it goes on from, whose row may be gone. */
  @Column('uuid', { nullable: true })
  resumes!: string | null;

  /** The version that it published. */
  @Column('integer', { nullable: true })
  version!: number | null;

  /** Of a batch. */
  @Column(jsonText({ nullable: true }))
  progress!: BatchProgress | null;

  /** Sealed `LogLine`s. */
  @Column('bytea', { nullable: true })
  log!: Buffer | null;

  /** Sealed rows, until the job ends. */
  @Column('bytea', { name: 'unchecked_rows', nullable: true })
  uncheckedRows!: Buffer | null;

  /** A sealed `BuildReport`. */
  @Column('bytea', { nullable: true })
  report!: Buffer | null;

  /** A sealed `Failure`. While the job runs, that of an attempt that is about to be repeated. */
  @Column('bytea', { nullable: true })
  error!: Buffer | null;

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
  terms!: Buffer | null;

  @Column('bytea', { nullable: true })
  capture!: Buffer | null;

  @Column('bytea', { nullable: true })
  draft!: Buffer | null;

  @Column('bytea', { nullable: true })
  evidence!: Buffer | null;

  @Column('bytea', { nullable: true })
  validated!: Buffer | null;

  @Column('bytea', { nullable: true })
  screenshot!: Buffer | null;

  @Column('bytea', { nullable: true })
  picture!: Buffer | null;
}

import { Column, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import type { ErrorCode } from '../../errors.js';
import { JobEntity } from './job.entities.js';

/** Deleted, with its inputs and results, sooner than its job. */
@Entity('batches')
export class BatchEntity {
  @PrimaryColumn('uuid', { name: 'job_id' })
  @ForeignKey(() => JobEntity, { name: 'batches_job_id_fkey', onDelete: 'CASCADE' })
  jobId!: string;

  /** Sealed `BatchSettings`. */
  @Column('bytea')
  settings!: Buffer;

  /** The sum of its results' sizes. */
  @Column('integer', { default: 0 })
  size!: number;
}

/** What the rows of a batch's inputs and of its results both have. */
abstract class BatchRow {
  /** `job/position`. */
  @PrimaryColumn('text')
  id!: string;

  /** The place among the inputs, from 0. */
  @Column('integer')
  position!: number;
}

@Entity('batch_inputs')
@Unique('batch_inputs_job_id_position_key', ['jobId', 'position'])
export class BatchInputsEntity extends BatchRow {
  @Column('uuid', { name: 'job_id' })
  @ForeignKey(() => BatchEntity, { name: 'batch_inputs_job_id_fkey', onDelete: 'CASCADE' })
  jobId!: string;

  /** A sealed list: the inputs from `position` on, up to the next row's. */
  @Column('bytea')
  inputs!: Buffer;
}

/** An input has one once it has been run. */
@Entity('batch_results')
@Unique('batch_results_job_id_position_key', ['jobId', 'position'])
export class BatchResultEntity extends BatchRow {
  @Column('uuid', { name: 'job_id' })
  @ForeignKey(() => BatchEntity, { name: 'batch_results_job_id_fkey', onDelete: 'CASCADE' })
  jobId!: string;

  /** Null for a success. */
  @Column('text', { nullable: true })
  code!: ErrorCode | null;

  /** Of the outcome as JSON. */
  @Column('integer')
  size!: number;

  /** A sealed `Outcome`. */
  @Column('bytea')
  outcome!: Buffer;
}

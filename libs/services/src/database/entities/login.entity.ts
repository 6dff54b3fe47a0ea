import { Column, CreateDateColumn, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import type { LoginStatus } from '../../domain/login.js';
import { JobEntity } from './job.entities.js';

@Entity('logins')
export class LoginEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text', { nullable: true })
  name!: string | null;

  /** Set for a personal login. */
  @Column('uuid', { name: 'user_id', nullable: true })
  userId!: string | null;

  @Column('text')
  url!: string;

  /** The one origin that is given the password, which may be the site's own. The first sign-in fixes it. */
  @Column('text', { nullable: true })
  provider!: string | null;

  /** An envelope of the `Cipher` with the user name, password and TOTP secret. */
  @Column('bytea', { nullable: true })
  credentials!: Buffer | null;

  /** An envelope of the `Cipher` with a `Session`. */
  @Column('bytea', { nullable: true })
  session!: Buffer | null;

  /** Counts the changes of credentials and session. */
  @Column('integer', { default: 1 })
  revision!: number;

  @Column('text')
  status!: LoginStatus;

  /** A sealed `LoginProblem`. */
  @Column('bytea', { nullable: true })
  problem!: Buffer | null;

  /** The job whose question the running sign-in waits on. */
  @Column('uuid', { name: 'asking_job_id', nullable: true })
  askingJobId!: string | null;

  /** The running build whose file it came from. It is deleted unless that build succeeds. */
  @Column('uuid', { name: 'build_job_id', nullable: true })
  @ForeignKey(() => JobEntity, { name: 'logins_build_job_id_fkey', onDelete: 'CASCADE' })
  buildJobId!: string | null;

  @Column('timestamptz', { name: 'signed_in_at', nullable: true })
  signedInAt!: Date | null;

  @Column('timestamptz', { name: 'kept_alive_at', nullable: true })
  keptAliveAt!: Date | null;

  /** From a restore until the operator confirms it. */
  @Column('boolean', { name: 'is_paused', default: false })
  isPaused!: boolean;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

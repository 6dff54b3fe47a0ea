import { Column, CreateDateColumn, Entity, ForeignKey, PrimaryColumn, Unique } from 'typeorm';
import type { SiteLimits } from '#engine/net/pacing/site-queues';
import type { DropletPermissions } from '#sdk';
import type { DropletRules } from '../../domain/policy.js';
import type { VersionReason } from '../../domain/version.js';
import { jsonText } from '../columns.js';

@Entity('sites')
@Unique('sites_origin_key', ['origin'])
export class SiteEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text')
  origin!: string;

  /** The operator named it, so it may be reached on a private network too. */
  @Column('boolean', { name: 'is_allowed' })
  isAllowed!: boolean;

  @Column(jsonText({ nullable: true }))
  limits!: SiteLimits | null;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

@Entity('droplets')
export class DropletEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('boolean')
  enabled!: boolean;

  /** The full names of its tools that are switched off alone. */
  @Column('text', { name: 'tools_off', array: true, default: '{}' })
  toolsOff!: string[];

  /** What the operator has permitted a module. */
  @Column(jsonText({ nullable: true }))
  agreed!: DropletPermissions | null;

  @Column('text', { name: 'acts_as', default: 'tool' })
  actsAs!: DropletRules['actsAs'];

  @Column('text', { default: 'caller' })
  approver!: DropletRules['approver'];

  @Column('boolean', { name: 'is_uninstalled', default: false })
  isUninstalled!: boolean;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

@Entity('tools')
export class ToolEntity {
  /** The full name, `droplet_<droplet>_<name>`. */
  @PrimaryColumn('text')
  name!: string;

  @Column('text', { name: 'droplet_id' })
  @ForeignKey(() => DropletEntity, { name: 'tools_droplet_id_fkey' })
  droplet!: string;

  /** The number of the version that answers calls. */
  @Column('integer')
  version!: number;

  @Column('boolean', { name: 'is_pinned', default: false })
  isPinned!: boolean;

  @Column('boolean', { name: 'is_verified', default: true })
  isVerified!: boolean;

  /** The heal that is running, or whose end has not been taken into account yet. */
  @Column('uuid', { name: 'heal_job_id', nullable: true })
  healJobId!: string | null;

  /** Why the tool is degraded: a sealed `Problem`. */
  @Column('bytea', { nullable: true })
  problem!: Buffer | null;

  @Column('timestamptz', { name: 'degraded_at', nullable: true })
  degradedAt!: Date | null;

  /** Heals in a row that published nothing. */
  @Column('integer', { name: 'fruitless_heals', default: 0 })
  fruitlessHeals!: number;

  /** Until then no call starts a heal. */
  @Column('timestamptz', { name: 'heal_after', nullable: true })
  healAfter!: Date | null;

  @Column('integer', { name: 'cache_seconds', default: 0 })
  cacheSeconds!: number;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

/** Never changed once written. */
@Entity('versions')
@Unique('versions_tool_name_number_key', ['tool', 'number'])
@Unique('versions_job_id_key', ['jobId'])
export class VersionEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text', { name: 'tool_name' })
  @ForeignKey(() => ToolEntity, { name: 'versions_tool_name_fkey', onDelete: 'CASCADE' })
  tool!: string;

  @Column('integer')
  number!: number;

  /** A `ToolDefinition` without what `examples` holds. */
  @Column(jsonText())
  definition!: object;

  /** The definition's examples and checks, sealed. */
  @Column('bytea', { nullable: true })
  examples!: Buffer | null;

  @Column('text')
  reason!: VersionReason;

  /** Sealed. */
  @Column('bytea', { nullable: true })
  note!: Buffer | null;

  @Column('uuid', { name: 'build_job_id', nullable: true })
  buildJobId!: string | null;

  /** Unique, so that no job can publish twice. */
  @Column('uuid', { name: 'job_id', nullable: true })
  jobId!: string | null;

  /** No foreign key: once the login is deleted, calls must fail and not run signed out. */
  @Column('uuid', { name: 'login_id', nullable: true })
  loginId!: string | null;

  /** Whose that login is, if it is personal. */
  @Column('uuid', { name: 'private_to', nullable: true })
  privateTo!: string | null;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

@Entity('good_results')
export class GoodResultsEntity {
  @PrimaryColumn('text', { name: 'tool_name' })
  @ForeignKey(() => ToolEntity, { name: 'good_results_tool_name_fkey', onDelete: 'CASCADE' })
  tool!: string;

  /** An envelope of the `Cipher`. */
  @Column('bytea')
  results!: Buffer;
}

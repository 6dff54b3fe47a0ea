import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, LessThan, type Repository } from 'typeorm';
import type { BuildReport, BuildRequest } from '#engine/build/types';
import { ToolRepository } from '../catalog/tool.repository.js';
import { isUuid } from '../database/columns.js';
import { JobEntity } from '../database/entities/job.entities.js';
import type { Failure } from '../errors.js';
import { type Listing, pageOf, type PageRequest } from '../listing.js';
import { CaptureRepository, type Validated } from './capture.repository.js';
import type { Job, JobStage, JobStatus, LogLine } from './job.js';

const MAX_LOG_BYTES = 200_000;
const NOW = (): string => 'now()';

export interface NewJob {
  tool: string;
  clientId: string | null;
  mayReplace: boolean;
}

export interface JobQuery extends PageRequest {
  clientId?: string;
  status?: JobStatus;
}

/** Every change of status starts from `running` in the statement itself, so a job ends exactly once. */
@Injectable()
export class JobRepository {
  private readonly jobs: Repository<JobEntity>;

  constructor(
    private readonly database: DataSource,
    private readonly captures: CaptureRepository,
    private readonly tools: ToolRepository,
  ) {
    this.jobs = database.getRepository(JobEntity);
  }

  create(job: NewJob, request: BuildRequest): Promise<Job> {
    return this.database.transaction(async (transaction) => {
      const id = randomUUID();
      await transaction.insert(JobEntity, { ...job, id, status: 'running', stage: 'queued' });
      await this.captures.begin(id, request, transaction);
      return jobOf(await transaction.findOneByOrFail(JobEntity, { id }));
    });
  }

  async remove(id: string): Promise<void> {
    await this.jobs.delete({ id });
  }

  async find(id: string): Promise<Job | undefined> {
    const row = isUuid(id) ? await this.jobs.findOneBy({ id }) : null;
    return row ? jobOf(row) : undefined;
  }

  /** Newest first. */
  async list(query: JobQuery): Promise<Listing<Job>> {
    const { clientId, status, cursor, limit } = query;
    const rows = await this.jobs.find({
      where: {
        ...(clientId && { clientId }),
        ...(status && { status }),
        ...(cursor && { position: LessThan(cursor) }),
      },
      order: { position: 'DESC' },
      take: limit + 1,
    });
    const page = pageOf(rows, query, (row) => row.position);
    return { ...page, items: page.items.map(jobOf) };
  }

  runningSince(time: Date): Promise<Pick<Job, 'id' | 'tool'>[]> {
    return this.jobs.find({
      select: { id: true, tool: true },
      where: { status: 'running', createdAt: LessThan(time) },
    });
  }

  /** False if the job has ended or is gone. */
  async enterStage(id: string, stage: JobStage): Promise<boolean> {
    const { affected } = await this.jobs.update({ id, status: 'running' }, { stage, error: null });
    return affected === 1;
  }

  async appendLog(id: string, line: LogLine): Promise<void> {
    await this.jobs.query(
      `UPDATE jobs SET log = log || $2 WHERE id = $1 AND status = 'running' AND octet_length(log) < $3`,
      [id, `${JSON.stringify(line)}\n`, MAX_LOG_BYTES],
    );
  }

  /** Keeps the cause of an attempt that will be repeated, for `giveUp`. */
  async noteSetback(id: string, error: Failure): Promise<void> {
    await this.jobs.update({ id, status: 'running' }, { error });
  }

  async fail(id: string, error: Failure): Promise<void> {
    await this.jobs.update({ id, status: 'running' }, { status: 'failed', error, endedAt: NOW });
  }

  /** Fails the job with the cause of its last attempt, or else with this one. */
  async giveUp(id: string, otherwise: Failure): Promise<void> {
    await this.jobs.query(
      `UPDATE jobs SET status = 'failed', error = coalesce(error, $2), ended_at = now() WHERE id = $1 AND status = 'running'`,
      [id, JSON.stringify(otherwise)],
    );
  }

  async cancel(id: string): Promise<void> {
    await this.jobs.update({ id, status: 'running' }, { status: 'cancelled', error: null, endedAt: NOW });
  }

  /** Publishes the tool and ends the job, both or neither. Does nothing to a job that has ended, however it did. */
  async publish(id: string, { tool: definition, report }: Validated): Promise<void> {
    await this.database.transaction(async (transaction) => {
      const job = await transaction.findOne(JobEntity, { where: { id }, lock: { mode: 'pessimistic_write' } });
      if (job?.status !== 'running') return;
      const { tool, mayReplace } = job;
      const version = await this.tools.publish(
        { tool, definition, mayReplace, reason: 'build', jobId: id },
        transaction,
      );
      await transaction.update(JobEntity, { id }, { status: 'succeeded', version, report, error: null, endedAt: NOW });
    });
  }
}

function jobOf(row: JobEntity): Job {
  const { id, status, stage, clientId, tool, createdAt } = row;
  const lines = row.log.split('\n').slice(0, -1);
  return {
    id,
    status,
    stage,
    clientId,
    tool,
    version: row.version ?? undefined,
    log: lines.map((line) => JSON.parse(line) as LogLine),
    report: (row.report as BuildReport | null) ?? undefined,
    error: status === 'failed' ? (row.error ?? undefined) : undefined,
    createdAt,
    endedAt: row.endedAt ?? undefined,
  };
}

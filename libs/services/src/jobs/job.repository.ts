import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  DataSource,
  type EntityManager,
  In,
  IsNull,
  LessThan,
  type QueryDeepPartialEntity,
  type Repository,
} from 'typeorm';
import type { BuildReport, BuildRequest } from '#engine/spec/types';
import { type Publication, ToolRepository, versionIsGone } from '../catalog/tool.repository.js';
import { Cipher } from '../cipher.js';
import { isUuid } from '../database/columns.js';
import { JobEntity } from '../database/entities/job.entities.js';
import { type Failure, ServiceError } from '../errors.js';
import { type Listing, pageOf, type PageRequest } from '../listing.js';
import { type JobQuestions, openQuestions } from '../questions/stored-questions.js';
import { usageOf } from '../questions/usage.js';
import type { LoginContents } from '../vault/login.js';
import { LoginRepository } from '../vault/login.repository.js';
import { successorOf } from '../versions/shape.js';
import type { Change, Version } from '../versions/version.js';
import { CaptureRepository, type Validated } from './capture.repository.js';
import type { Job, JobKind, JobStage, JobStatus, LogLine } from './job.js';
import { observeJobEnd } from './observe-end.js';

const MAX_LOG_BYTES = 200_000;
const NOW = (): string => 'now()';
const OPEN = In<JobStatus>(['running', 'waiting']);

export interface NewJob {
  tool: string;
  clientId: string | null;
  mayReplace: boolean;
  /** A login's id, or a login to keep if the build succeeds. */
  login?: string | LoginContents;
}

/** The operator's or toolDrop's own job on a tool that exists. */
export interface ToolJob {
  kind: Exclude<JobKind, 'sign_in'>;
  /** A test has none. */
  change?: Change;
  request: object;
}

export interface JobQuery extends PageRequest {
  tool?: string;
  kind?: JobKind;
  clientId?: string;
  status?: JobStatus;
}

/** Every change of status starts from `running` or `waiting` in the statement itself, so a job ends exactly once. */
@Injectable()
export class JobRepository {
  private readonly jobs: Repository<JobEntity>;

  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly captures: CaptureRepository,
    private readonly tools: ToolRepository,
    private readonly logins: LoginRepository,
  ) {
    this.jobs = database.getRepository(JobEntity);
  }

  create({ login, ...job }: NewJob, request: BuildRequest, maxOpen?: number): Promise<Job> {
    return this.database.transaction(async (transaction) => {
      if (maxOpen !== undefined) await demandRoom(transaction, job.clientId, maxOpen);
      const id = randomUUID();
      await transaction.insert(JobEntity, { ...job, id, status: 'running', stage: 'queued' });
      const loginId = typeof login === 'object' ? await this.logins.add(login, { jobId: id, transaction }) : login;
      if (loginId) await transaction.update(JobEntity, { id }, { loginId });
      await this.captures.begin(id, request, transaction);
      return this.open(await transaction.findOneByOrFail(JobEntity, { id }));
    });
  }

  /** It runs with the version's login. */
  createFor({ tool, loginId }: Version, { request, ...job }: ToolJob, manager = this.database.manager): Promise<Job> {
    return manager.transaction(async (transaction) => {
      const id = randomUUID();
      const row = { ...job, id, tool, loginId, mayReplace: true };
      await transaction.insert(JobEntity, { ...row, status: 'running', stage: 'queued' });
      await this.captures.begin(id, request, transaction);
      return this.open(await transaction.findOneByOrFail(JobEntity, { id }));
    });
  }

  /** The operator's, whoever needs the session. It runs in the process that makes it, not in Temporal. */
  async createSignIn(loginId: string): Promise<Job> {
    const id = randomUUID();
    await this.jobs.insert({ id, loginId, kind: 'sign_in', status: 'running', stage: 'sign_in', mayReplace: false });
    return this.open(await this.jobs.findOneByOrFail({ id }));
  }

  async remove(id: string): Promise<void> {
    await this.jobs.delete({ id });
  }

  async find(id: string, manager: EntityManager = this.database.manager): Promise<Job | undefined> {
    const row = isUuid(id) ? await manager.findOneBy(JobEntity, { id }) : null;
    return row ? this.open(row) : undefined;
  }

  async latest(tool: string, kind: JobKind, manager: EntityManager = this.database.manager): Promise<Job | undefined> {
    const row = await manager.findOne(JobEntity, { where: { tool, kind }, order: { position: 'DESC' } });
    return row ? this.open(row) : undefined;
  }

  async reportsOf(ids: string[]): Promise<Map<string, BuildReport | undefined>> {
    const rows = await this.jobs.find({ where: { id: In(ids) }, select: { id: true, report: true } });
    return new Map(rows.map(({ id, report }) => [id, (report as BuildReport | null) ?? undefined]));
  }

  /** Newest first. */
  async list(query: JobQuery): Promise<Listing<Job>> {
    const { clientId, tool, kind, status, cursor, limit } = query;
    const rows = await this.jobs.find({
      where: {
        ...(clientId && { clientId }),
        ...(tool && { tool }),
        ...(kind && { kind }),
        ...(status && { status }),
        ...(cursor && { position: LessThan(cursor) }),
      },
      order: { position: 'DESC' },
      take: limit + 1,
    });
    const page = pageOf(rows, query, (row) => row.position);
    return { ...page, items: await Promise.all(page.items.map((row) => this.open(row))) };
  }

  async openSince(time: Date): Promise<Job[]> {
    const rows = await this.jobs.findBy({ status: OPEN, createdAt: LessThan(time) });
    return Promise.all(rows.map((row) => this.open(row)));
  }

  /** Drops the question of an attempt that died while it waited. False if the job has ended or is gone. */
  async enterStage(id: string, stage: JobStage): Promise<boolean> {
    const changes = { status: 'running', stage, error: null, question: null, answer: null } as const;
    return (await this.jobs.update({ id, status: OPEN }, changes)).affected === 1;
  }

  async appendLog(id: string, line: LogLine): Promise<void> {
    await this.jobs.query(
      `UPDATE jobs SET log = log || $2 WHERE id = $1 AND ended_at IS NULL AND octet_length(log) < $3`,
      [id, `${JSON.stringify(line)}\n`, MAX_LOG_BYTES],
    );
  }

  /** Keeps the cause of an attempt that will be repeated, for `giveUp`. */
  async noteSetback(id: string, error: Failure): Promise<void> {
    await this.jobs.update({ id, status: OPEN }, { error });
  }

  async succeed(id: string, report?: BuildReport): Promise<void> {
    await this.end(id, { status: 'succeeded', report, error: null });
  }

  async fail(id: string, error: Failure): Promise<void> {
    await this.end(id, { status: 'failed', error });
  }

  /** Fails the job with the cause of its last attempt, or else with this one. */
  async giveUp(id: string, otherwise: Failure): Promise<void> {
    const [, count] = await this.jobs.query<[unknown, number]>(
      `UPDATE jobs SET status = 'failed', error = coalesce(error, $2), ended_at = now() WHERE id = $1 AND ended_at IS NULL`,
      [id, JSON.stringify(otherwise)],
    );
    if (count === 1) await observeJobEnd(this.database, id);
  }

  async cancel(id: string): Promise<void> {
    await this.end(id, { status: 'cancelled', error: null });
  }

  /** Publishes the tool and ends the job, both or neither. Does nothing to a job that has ended, however it did. */
  async publish(id: string, { tool: definition, report }: Validated): Promise<void> {
    const hasEnded = await this.database.transaction(async (transaction) => {
      const job = await transaction.findOne(JobEntity, { where: { id }, lock: { mode: 'pessimistic_write' } });
      if (job?.status !== 'running' || !job.tool) return false;
      const { tool, mayReplace, loginId } = job;
      const publication = { tool, definition, mayReplace, reason: 'build', jobId: id, loginId } as const;
      const change = job.change as Change | null;
      const changed = change && (await this.changed(publication, change, transaction));
      const version = await this.tools.publish(changed ?? publication, transaction);
      await transaction.update(JobEntity, { id }, { status: 'succeeded', version, report, error: null, endedAt: NOW });
      return true;
    });
    if (hasEnded) await observeJobEnd(this.database, id);
  }

  private async end(id: string, changes: QueryDeepPartialEntity<JobEntity>): Promise<void> {
    const { affected } = await this.jobs.update({ id, status: OPEN }, { ...changes, endedAt: NOW });
    if (affected === 1) await observeJobEnd(this.database, id);
  }

  /** One row under a lost key must not make the whole list unreadable. */
  private async open(row: JobEntity): Promise<Job> {
    return jobOf(row, await openQuestions(this.cipher, row).catch(() => ({ asked: [] })));
  }

  private async changed(built: Publication, change: Change, transaction: EntityManager): Promise<Publication> {
    const { reason, note, basedOn } = change;
    const before = await this.tools.findActive(built.tool, transaction);
    if (before?.id !== basedOn) throw versionIsGone(built.tool);
    return { ...built, reason, note, basedOn, definition: successorOf(before.definition, built.definition, reason) };
  }
}

/** Each owner has its own count, so that one app cannot shut the others out. */
async function demandRoom(transaction: EntityManager, clientId: string | null, maxOpen: number): Promise<void> {
  await transaction.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [`builds of ${clientId}`]);
  if ((await transaction.countBy(JobEntity, { kind: 'build', status: OPEN, clientId: clientId ?? IsNull() })) < maxOpen)
    return;
  const detail = `You have ${maxOpen} builds that run or wait. Let one end, or cancel one.`;
  throw new ServiceError('rate_limited', detail, { retryAfter: 30 });
}

function jobOf(row: JobEntity, { open, asked: questions }: JobQuestions): Job {
  const { id, kind, status, stage, clientId, createdAt } = row;
  const lines = row.log.split('\n').slice(0, -1);
  return {
    id,
    kind,
    status,
    stage,
    clientId,
    tool: row.tool ?? undefined,
    login: row.loginId ?? undefined,
    question: status === 'waiting' ? open : undefined,
    questions,
    usage: usageOf(questions),
    change: (row.change as Change | null) ?? undefined,
    version: row.version ?? undefined,
    log: lines.map((line) => JSON.parse(line) as LogLine),
    report: (row.report as BuildReport | null) ?? undefined,
    error: status === 'failed' ? (row.error as Failure) : undefined,
    createdAt,
    endedAt: row.endedAt ?? undefined,
  };
}

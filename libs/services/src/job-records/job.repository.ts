import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, In, LessThan, type QueryDeepPartialEntity, type Repository } from 'typeorm';
import type { AskedQuestion } from '#engine/questions/interview';
import type { BuildReport } from '#engine/spec/types';
import type { Row } from '#recipes';
import type { Owner } from '../domain/policy.js';
import { splitName } from '../domain/names.js';
import { type Publication, ToolRepository, versionIsGone } from '../catalog/tool.repository.js';
import { Cipher } from '../vault/cipher.js';
import { isUuid } from '../database/columns.js';
import { JobEntity } from '../database/entities/job.entities.js';
import { OwnSwitchEntity } from '../database/entities/user.entities.js';
import type { Failure } from '../errors.js';
import { type Listing, pageOf, type PageRequest } from '../database/listing.js';
import { OPEN, privacyOf, demandNotResumed, demandRoom } from './admission.js';
import { sealQuestions } from './stored-questions.js';
import type { Login, LoginContents } from '../domain/login.js';
import { LoginRepository } from '../access/login.repository.js';
import { mayFollow } from '../domain/version-history.js';
import { successorOf } from '../domain/version-shape.js';
import type { Change, Version } from '../domain/version.js';
import { CaptureRepository, type FirstArtifacts, type Validated } from './capture.repository.js';
import { claimedNames } from './claimed-names.js';
import type { Job, JobKind, JobStage, JobStatus, LogLine } from '../domain/job.js';
import { observeJobEnd } from './observe-end.js';
import { JobColumns } from './stored-job.js';

const MAX_LOG_LENGTH = 200_000;
const ENDED = { endedAt: (): string => 'now()', uncheckedRows: null };

export interface NewJob extends Owner {
  /** Gives the tool's full name. */
  chooseTool: (claimed: Set<string>) => string;
  mayReplace: boolean;
  /** A login's id, or a login to keep if the build succeeds. */
  login?: string | (LoginContents & Pick<Login, 'userId'>);
  resumes?: string;
  /** The answers that it takes over from that build. */
  answered?: AskedQuestion[];
}

/** A job on a tool that exists. */
export interface ToolJob {
  kind: Exclude<JobKind, 'sign_in' | 'batch'>;
  /** A test has none. */
  change?: Change;
  request: object;
  /** Who asked for it. With `maxOpen` it counts among their builds. */
  owner?: Owner & { isPrivate?: boolean; maxOpen?: number };
}

export interface JobQuery extends PageRequest {
  tool?: string;
  kind?: JobKind;
  userId?: string;
  clientId?: string;
  status?: JobStatus;
}

/** Every change of status starts from `running` or `waiting` in the statement itself, so a job ends exactly once. */
@Injectable()
export class JobRepository {
  private readonly jobs: Repository<JobEntity>;
  private readonly sealed: JobColumns;

  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly captures: CaptureRepository,
    private readonly tools: ToolRepository,
    private readonly logins: LoginRepository,
  ) {
    this.jobs = database.getRepository(JobEntity);
    this.sealed = new JobColumns(cipher);
  }

  create({ login, chooseTool, answered, ...job }: NewJob, artifacts: FirstArtifacts, maxOpen?: number): Promise<Job> {
    return this.database.transaction(async (transaction) => {
      if (maxOpen !== undefined) await demandRoom(transaction, job, maxOpen);
      const id = randomUUID();
      const tool = chooseTool(await claimedNames(transaction));
      if (job.resumes) await demandNotResumed(transaction, job.resumes);
      const questions = answered && (await sealQuestions(this.cipher, id, { asked: answered }));
      await transaction.insert(JobEntity, { ...job, ...questions, id, tool, status: 'running', stage: 'queued' });
      const loginId = typeof login === 'object' ? await this.logins.add(login, { jobId: id, transaction }) : login;
      if (loginId) await transaction.update(JobEntity, { id }, { loginId, ...(await privacyOf(transaction, loginId)) });
      await this.captures.begin(id, artifacts, transaction);
      return this.sealed.open(await transaction.findOneByOrFail(JobEntity, { id }));
    });
  }

  /** Adds values to the session of the job's own login, and gives its id. One that it was given is left alone, unless it `mayBeGiven`. */
  async keepInLogin(
    id: string,
    site: string,
    values: Record<string, string>,
    mayBeGiven: boolean,
  ): Promise<string | undefined> {
    const { loginId } = await this.jobs.findOneByOrFail({ id });
    if (!loginId) {
      const contents = { name: 'From a build', url: `${site}/`, session: { cookies: [], headers: {}, values } };
      return this.database.transaction(async (transaction) => {
        const made = await this.logins.add(contents, { jobId: id, transaction });
        await transaction.update(JobEntity, { id }, { loginId: made });
        return made;
      });
    }
    // What belongs to one session would be stale after a new sign-in.
    const mayKeep =
      mayBeGiven ||
      ((await this.logins.isOfBuild(loginId, id)) && (await this.logins.find(loginId))?.kind === 'session');
    return mayKeep && (await this.logins.addValues(loginId, values)) ? loginId : undefined;
  }

  /** It runs with the version's login. */
  createFor(
    { tool, loginId }: Pick<Version, 'tool' | 'loginId'>,
    { request, owner, ...job }: ToolJob,
    manager = this.database.manager,
  ): Promise<Job> {
    return manager.transaction(async (transaction) => {
      if (owner?.maxOpen !== undefined) await demandRoom(transaction, owner, owner.maxOpen);
      const id = randomUUID();
      const row = {
        ...job,
        id,
        tool,
        loginId,
        userId: owner?.userId,
        clientId: owner?.clientId,
        isPrivate: owner?.isPrivate,
        ...(await privacyOf(transaction, loginId)),
        mayReplace: true,
        change: await this.sealed.change.seal(id, job.change),
      };
      await transaction.insert(JobEntity, { ...row, status: 'running', stage: 'queued' });
      await this.captures.begin(id, { request }, transaction);
      return this.sealed.open(await transaction.findOneByOrFail(JobEntity, { id }));
    });
  }

  /** A personal login's is its person's, whoever needs the session. It runs in the process that makes it, not in Temporal. */
  async createSignIn(loginId: string, userId?: string): Promise<Job> {
    const id = randomUUID();
    const owner = { userId, ...(await privacyOf(this.database.manager, loginId)) };
    await this.jobs.insert({
      id,
      loginId,
      ...owner,
      kind: 'sign_in',
      status: 'running',
      stage: 'sign_in',
      mayReplace: false,
    });
    return this.sealed.open(await this.jobs.findOneByOrFail({ id }));
  }

  async remove(id: string): Promise<void> {
    await this.jobs.delete({ id });
  }

  async find(id: string, manager: EntityManager = this.database.manager): Promise<Job | undefined> {
    const row = isUuid(id) ? await manager.findOneBy(JobEntity, { id }) : null;
    return row ? this.sealed.open(row) : undefined;
  }

  async latest(tool: string, kind: JobKind, manager: EntityManager = this.database.manager): Promise<Job | undefined> {
    const row = await manager.findOne(JobEntity, { where: { tool, kind }, order: { position: 'DESC' } });
    return row ? this.sealed.open(row) : undefined;
  }

  async reportsOf(ids: string[]): Promise<Map<string, BuildReport | undefined>> {
    const rows = await this.jobs.find({ where: { id: In(ids) }, select: { id: true, report: true } });
    const reports = await Promise.all(rows.map(({ id, report }) => this.sealed.report.openOr(id, report, undefined)));
    return new Map(rows.map(({ id }, at) => [id, reports[at]]));
  }

  /** Newest first. */
  async list(query: JobQuery): Promise<Listing<Job>> {
    const { userId, clientId, tool, kind, status, cursor, limit } = query;
    const rows = await this.jobs.find({
      where: {
        ...(userId && { userId }),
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
    return { ...page, items: await Promise.all(page.items.map((row) => this.sealed.open(row))) };
  }

  async openSince(time: Date): Promise<Job[]> {
    const rows = await this.jobs.findBy({ status: OPEN, createdAt: LessThan(time) });
    return Promise.all(rows.map((row) => this.sealed.open(row)));
  }

  /** Drops the question of an attempt that died while it waited. False if the job has ended or is gone. */
  async enterStage(id: string, stage: JobStage): Promise<boolean> {
    const changes = { status: 'running', stage, error: null, question: null, answer: null } as const;
    return (await this.jobs.update({ id, status: OPEN }, changes)).affected === 1;
  }

  async appendLog(id: string, line: LogLine): Promise<void> {
    await this.database.transaction(async (transaction) => {
      const where = { id, status: OPEN };
      const job = await transaction.findOne(JobEntity, {
        where,
        select: { id: true, log: true },
        lock: { mode: 'for_no_key_update' },
      });
      if (!job) return;
      const lines = (await this.sealed.log.open(id, job.log)) ?? [];
      if (JSON.stringify(lines).length >= MAX_LOG_LENGTH) return;
      await transaction.update(JobEntity, { id }, { log: await this.sealed.log.seal(id, [...lines, line]) });
    });
  }

  async showRows(id: string, rows: Row[]): Promise<void> {
    await this.jobs.update({ id, status: OPEN }, { uncheckedRows: await this.sealed.uncheckedRows.seal(id, rows) });
  }

  /** Keeps the cause of an attempt that will be repeated, for `giveUp`. */
  async noteSetback(id: string, error: Failure): Promise<void> {
    await this.jobs.update({ id, status: OPEN }, { error: await this.sealed.error.seal(id, error) });
  }

  async succeed(id: string, report?: BuildReport): Promise<void> {
    await this.end(id, { status: 'succeeded', report: await this.sealed.report.seal(id, report), error: null });
  }

  async fail(id: string, error: Failure): Promise<void> {
    await this.end(id, { status: 'failed', error: await this.sealed.error.seal(id, error) }, error);
  }

  /** Fails the job with the cause of its last attempt, or else with this one. */
  async giveUp(id: string, otherwise: Failure): Promise<void> {
    const job = await this.jobs.findOne({ where: { id }, select: { id: true, error: true } });
    if (job) await this.fail(id, (await this.sealed.error.openOr(id, job.error, undefined)) ?? otherwise);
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
      const change = await this.sealed.change.open(id, job.change);
      const changed = change && (await this.changed(publication, change, transaction));
      const version = await this.tools.publish(changed ?? publication, transaction);
      // A build switches its droplet on, also for a builder who had it off.
      if (!change) await transaction.delete(OwnSwitchEntity, { userId: job.userId, droplet: splitName(tool).droplet });
      const outcome = { version, report: await this.sealed.report.seal(id, report), error: null };
      await transaction.update(JobEntity, { id }, { status: 'succeeded', ...outcome, ...ENDED });
      await this.captures.dropTerms(id, transaction);
      return true;
    });
    if (hasEnded) await observeJobEnd(this.database, id);
  }

  private async end(id: string, changes: QueryDeepPartialEntity<JobEntity>, failure?: Failure): Promise<void> {
    const { affected } = await this.jobs.update({ id, status: OPEN }, { ...changes, ...ENDED });
    if (affected === 1) await observeJobEnd(this.database, id, failure?.code);
  }

  private async changed(built: Publication, change: Change, transaction: EntityManager): Promise<Publication> {
    const { reason, note } = change;
    const before = await this.tools.findActive(built.tool, transaction);
    if (!before || !mayFollow(change, await this.tools.versionsOf(built.tool, transaction)))
      throw versionIsGone(built.tool);
    const definition = successorOf(before.definition, built.definition, reason);
    return { ...built, reason, note, basedOn: before.id, definition };
  }
}

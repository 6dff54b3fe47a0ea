import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, In, IsNull, Not } from 'typeorm';
import type { JsonObject } from '#recipes';
import { callerIdOf, type Owned, type Owner } from '../domain/policy.js';
import { Cipher } from '../vault/cipher.js';
import { BatchEntity, BatchInputsEntity, BatchResultEntity } from '../database/entities/batch.entities.js';
import { JobEntity } from '../database/entities/job.entities.js';
import { type ErrorCode, ServiceError } from '../errors.js';
import { observeJobEnd } from '../job-records/observe-end.js';
import { SealedColumn, UNREADABLE } from '../vault/sealed-columns.js';
import { type BatchProgress, type BatchSettings, type Entry, MAX_OPEN_BATCHES, type Outcome } from '../domain/batch.js';

/** Inputs are sealed and read in groups, since one alone is smaller than its envelope. */
const GROUP_SIZE = 100;

/** Arrays as parameters: TypeORM's builder spends more on a row than a call does on its page. */
const ADD_RESULTS = `INSERT INTO batch_results (job_id, id, position, code, size, outcome)
  SELECT $1, * FROM unnest($2::text[], $3::int[], $4::text[], $5::int[], $6::bytea[])
  ON CONFLICT DO NOTHING RETURNING code, size`;

/** What is known of a result without opening it. */
export interface ResultMark {
  position: number;
  code: ErrorCode | null;
  size: number;
}

export interface SealedResult extends ResultMark {
  outcome: Buffer;
}

/** A batch's inputs and results. None of its methods holds more than a part of them in memory. */
@Injectable()
export class BatchRepository {
  private readonly settings: SealedColumn<'batches', BatchSettings>;
  private readonly inputs: SealedColumn<'batch_inputs', JsonObject[]>;
  private readonly outcomes: SealedColumn<'batch_results', Outcome>;

  constructor(
    private readonly database: DataSource,
    cipher: Cipher,
  ) {
    this.settings = new SealedColumn(cipher, 'batches', 'settings');
    this.inputs = new SealedColumn(cipher, 'batch_inputs', 'inputs');
    this.outcomes = new SealedColumn(cipher, 'batch_results', 'outcome');
  }

  /** Gives the id of its job. */
  create(owner: Owned, tool: string, settings: BatchSettings, inputs: JsonObject[]): Promise<string> {
    return this.database.transaction(async (transaction) => {
      await demandRoom(transaction, owner);
      const jobId = randomUUID();
      const progress = { total: inputs.length, succeeded: 0, failed: 0 };
      const job = { kind: 'batch', status: 'running', stage: 'queued', mayReplace: false } as const;
      await transaction.insert(JobEntity, { ...job, ...owner, id: jobId, tool, loginId: settings.login, progress });
      await transaction.insert(BatchEntity, { jobId, settings: (await this.settings.seal(jobId, settings))! });
      const groups: BatchInputsEntity[] = [];
      for (let position = 0; position < inputs.length; position += GROUP_SIZE) {
        const id = idOf(jobId, position);
        const sealed = await this.inputs.seal(id, inputs.slice(position, position + GROUP_SIZE));
        groups.push({ id, jobId, position, inputs: sealed! });
      }
      await transaction.insert(BatchInputsEntity, groups);
      return jobId;
    });
  }

  /** From now on its results are for its person alone. */
  async markPrivate(jobId: string): Promise<void> {
    await this.database.manager.update(JobEntity, { id: jobId }, { isPrivate: true });
  }

  /** Undefined once it is no longer kept. */
  async settingsOf(jobId: string): Promise<BatchSettings | undefined> {
    const row = await this.database.manager.findOneBy(BatchEntity, { jobId });
    return this.settings.open(jobId, row?.settings ?? null);
  }

  /** Of the inputs from `first` to `last` that have been run, by position. */
  async marks(jobId: string, first: number, last: number): Promise<Map<number, ResultMark>> {
    const rows = await this.database.query<ResultMark[]>(
      'SELECT position, code, size FROM batch_results WHERE job_id = $1 AND position BETWEEN $2 AND $3',
      [jobId, first, last],
    );
    return new Map(rows.map((row) => [row.position, row]));
  }

  /** The inputs at these places, which are in ascending order. */
  async *entries(jobId: string, indexes: number[]): AsyncGenerator<Entry> {
    let [start, group]: [number, JsonObject[]] = [-1, []];
    for (const index of indexes) {
      if (start !== index - (index % GROUP_SIZE)) {
        start = index - (index % GROUP_SIZE);
        const { id, inputs } = await this.database.manager.findOneByOrFail(BatchInputsEntity, {
          id: idOf(jobId, start),
        });
        group = (await this.inputs.open(id, inputs))!;
      }
      yield { index, input: group[index - start]! };
    }
  }

  /** By position. */
  async outcomesAt(jobId: string, indexes: number[]): Promise<Map<number, Outcome>> {
    const ids = indexes.map((index) => idOf(jobId, index));
    const found = new Map<number, Outcome>();
    for (const { id, position, outcome } of await this.database.manager.findBy(BatchResultEntity, { id: In(ids) })) {
      found.set(position, (await this.outcomes.openOr(id, outcome, { error: UNREADABLE }))!);
    }
    return found;
  }

  /** Its size is known at once, and compressing it takes a moment. */
  seal(jobId: string, position: number, outcome: Outcome): { size: number; sealed: Promise<SealedResult> } {
    const [code, size] = ['error' in outcome ? outcome.error.code : null, JSON.stringify(outcome).length];
    const sealing = this.outcomes.seal(idOf(jobId, position), outcome);
    return { size, sealed: sealing.then((envelope) => ({ position, code, size, outcome: envelope! })) };
  }

  /** Gives the size of all its results, or undefined if the job has ended. An input keeps its first result. */
  addResults(jobId: string, results: SealedResult[]): Promise<number | undefined> {
    return this.database.transaction(async (transaction) => {
      const job = await locked(transaction, jobId);
      if (job?.status !== 'running') return undefined;
      const columns = (['position', 'code', 'size', 'outcome'] as const).map((key) => results.map((each) => each[key]));
      const ids = results.map(({ position }) => idOf(jobId, position));
      const added = await transaction.query<ResultMark[]>(ADD_RESULTS, [jobId, ids, ...columns]);
      const { total, succeeded, failed } = job.progress!;
      const errors = added.filter(({ code }) => code !== null).length;
      const progress = { total, succeeded: succeeded + added.length - errors, failed: failed + errors };
      await transaction.update(JobEntity, { id: jobId }, { progress });
      return this.grow(transaction, jobId, sizeOf(added));
    });
  }

  /** Ends the job if every input has been run, which a retry may have undone meanwhile. */
  async finish(jobId: string): Promise<boolean> {
    const hasEnded = await this.database.transaction(async (transaction) => {
      const job = await locked(transaction, jobId);
      if (job?.status !== 'running' || leftOf(job.progress!) > 0) return false;
      await transaction.update(JobEntity, { id: jobId }, { status: 'succeeded', error: null, endedAt: () => 'now()' });
      return true;
    });
    if (hasEnded) await observeJobEnd(this.database, jobId);
    return hasEnded;
  }

  /** Lets a job that has ended run again, for the inputs that have failed or were never run. */
  reopen(jobId: string, owner: Owner): Promise<void> {
    return this.database.transaction(async (transaction) => {
      await demandRoom(transaction, owner);
      const job = await locked(transaction, jobId);
      if (!job?.endedAt) throw new ServiceError('conflict', 'The batch is running. Let it end, or cancel it.');
      const progress = { ...job.progress!, failed: 0 };
      if (leftOf(progress) === 0) throw new ServiceError('conflict', 'Every input of the batch has its result.');
      const failures = { jobId, code: Not(IsNull()) };
      await this.grow(transaction, jobId, -((await transaction.sum(BatchResultEntity, 'size', failures)) ?? 0));
      await transaction.delete(BatchResultEntity, failures);
      const anew = {
        status: 'running',
        stage: 'queued',
        error: null,
        createdAt: () => 'now()',
        endedAt: null,
      } as const;
      await transaction.update(JobEntity, { id: jobId }, { ...anew, progress });
    });
  }

  private async grow(transaction: EntityManager, jobId: string, by: number): Promise<number> {
    const statement = 'UPDATE batches SET size = size + $2 WHERE job_id = $1 RETURNING size';
    const [[row]] = await transaction.query<[{ size: number }[]]>(statement, [jobId, by]);
    if (!row) throw noLongerKept();
    return row.size;
  }
}

export function noLongerKept(): ServiceError {
  return new ServiceError('not_found', 'The inputs and results of this batch are no longer kept. Start it again.');
}

/** How many inputs have not been run. */
export function leftOf({ total, succeeded, failed }: BatchProgress): number {
  return total - succeeded - failed;
}

function idOf(jobId: string, position: number): string {
  return `${jobId}/${position}`;
}

function sizeOf(results: ResultMark[]): number {
  return results.reduce((sum, { size }) => sum + size, 0);
}

function locked(transaction: EntityManager, id: string): Promise<JobEntity | null> {
  const select = { id: true, status: true, progress: true, endedAt: true } as const;
  return transaction.findOne(JobEntity, { where: { id }, select, lock: { mode: 'for_no_key_update' } });
}

/** Each owner has its own count, so that none can shut the others out. */
async function demandRoom(transaction: EntityManager, owner: Owner): Promise<void> {
  await transaction.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [`batches of ${callerIdOf(owner)}`]);
  const open = await transaction.countBy(JobEntity, {
    kind: 'batch',
    status: 'running',
    userId: owner.userId,
    clientId: owner.clientId ?? IsNull(),
  });
  if (open < MAX_OPEN_BATCHES) return;
  const detail = `You have ${MAX_OPEN_BATCHES} batches that run. Let one end, or cancel one.`;
  throw new ServiceError('rate_limited', detail, { retryAfter: 30 });
}

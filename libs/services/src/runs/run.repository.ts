import { Injectable } from '@nestjs/common';
import { DataSource, In, IsNull, LessThan, Not, type Repository } from 'typeorm';
import { Cipher } from '../vault/cipher.js';
import { RunEntity } from '../database/entities/run.entity.js';
import type { Failure } from '../errors.js';
import { type Listing, pageOf, type PageRequest } from '../database/listing.js';
import { SealedColumn, UNREADABLE } from '../vault/sealed-columns.js';

type RunError = Pick<Failure, 'code' | 'detail' | 'job' | 'remedy'>;

export type Run = Omit<RunEntity, 'error'> & { error: RunError | null };
export type NewRun = Omit<Run, 'id'>;

export const RUN_STATUSES = ['succeeded', 'failed'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface RunQuery extends PageRequest {
  status?: RunStatus;
  tool?: string;
  requestId?: string;
  userId?: string;
  clientId?: string;
}

/** One parameter for the batch: TypeORM's builder spends more on a row than a call does on its page. */
const INSERT_ALL = `INSERT INTO runs
  (id, tool_name, version, client_id, via, request_id, strategy, row_count, error, steps, duration_ms, started_at,
   user_id, is_private)
  SELECT * FROM json_to_recordset($1) AS run(id bigint, tool text, version integer, "clientId" uuid, via text, "requestId" text,
    strategy text, "rowCount" integer, error bytea, steps text, "durationMs" float8, "startedAt" timestamptz,
    "userId" uuid, "isPrivate" boolean)`;

/** An envelope is bound to its row, so the ids are drawn first. */
const NEXT_IDS = `SELECT nextval('runs_id_seq') AS id FROM generate_series(1, $1)`;

@Injectable()
export class RunRepository {
  private readonly runs: Repository<RunEntity>;
  private readonly errors: SealedColumn<'runs', RunError>;

  constructor(database: DataSource, cipher: Cipher) {
    this.errors = new SealedColumn(cipher, 'runs', 'error');
    this.runs = database.getRepository(RunEntity);
  }

  async addAll(runs: NewRun[]): Promise<void> {
    const ids = await this.runs.query<{ id: string }[]>(NEXT_IDS, [runs.length]);
    const rows: object[] = [];
    for (const [at, run] of runs.entries()) {
      const { id } = ids[at]!;
      const envelope = run.error && (await this.errors.seal(id, run.error));
      const error = envelope && `\\x${envelope.toString('hex')}`;
      rows.push(Object.assign({ id }, run, { error, startedAt: run.startedAt.toISOString() }));
    }
    await this.runs.query(INSERT_ALL, [JSON.stringify(rows)]);
  }

  /** Newest first. */
  async list(query: RunQuery): Promise<Listing<Run>> {
    const { tool, status, requestId, userId, clientId, cursor, limit } = query;
    const where = {
      ...(tool && { tool }),
      ...(status && { error: status === 'failed' ? Not(IsNull()) : IsNull() }),
      ...(userId && { userId }),
      ...(clientId && { clientId }),
      ...(requestId && { requestId }),
      ...(cursor && { id: LessThan(cursor) }),
    };
    const rows = await this.runs.find({ where, order: { id: 'DESC' }, take: limit + 1 });
    return pageOf(await Promise.all(rows.map((row) => this.open(row))), query, (run) => run.id);
  }

  async find(id: string): Promise<Run | null> {
    const row = /^\d{1,18}$/.test(id) ? await this.runs.findOneBy({ id }) : null;
    return row && this.open(row);
  }

  /** Newest first. */
  async findAll(ids: string[]): Promise<Run[]> {
    const rows = await this.runs.find({ where: { id: In(ids) }, order: { id: 'DESC' } });
    return Promise.all(rows.map((row) => this.open(row)));
  }

  private async open(row: RunEntity): Promise<Run> {
    return { ...row, error: (await this.errors.openOr(row.id, row.error, UNREADABLE)) ?? null };
  }
}

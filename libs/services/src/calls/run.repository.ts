import { Injectable } from '@nestjs/common';
import { DataSource, LessThan, type Repository } from 'typeorm';
import { RunEntity } from '../database/entities/run.entity.js';
import { type Listing, pageOf, type PageRequest } from '../listing.js';

export type Run = RunEntity;
export type NewRun = Omit<Run, 'id'>;

export interface RunQuery extends PageRequest {
  tool?: string;
  requestId?: string;
}

/** One parameter for the batch: TypeORM's builder spends more on a row than a call does on its page. */
const INSERT_ALL = `INSERT INTO runs
  (tool_name, version, client_id, via, request_id, strategy, row_count, error, steps, duration_ms, started_at)
  SELECT * FROM json_to_recordset($1) AS run(tool text, version integer, "clientId" uuid, via text, "requestId" text,
    strategy text, "rowCount" integer, error text, steps text, "durationMs" float8, "startedAt" timestamptz)`;

@Injectable()
export class RunRepository {
  private readonly runs: Repository<RunEntity>;

  constructor(database: DataSource) {
    this.runs = database.getRepository(RunEntity);
  }

  async addAll(runs: NewRun[]): Promise<void> {
    const rows = runs.map((run) => (run.error ? { ...run, error: JSON.stringify(run.error) } : run));
    await this.runs.query(INSERT_ALL, [JSON.stringify(rows)]);
  }

  /** Newest first. */
  async list(query: RunQuery): Promise<Listing<Run>> {
    const { tool, requestId, cursor, limit } = query;
    const where = { ...(tool && { tool }), ...(requestId && { requestId }), ...(cursor && { id: LessThan(cursor) }) };
    return pageOf(await this.runs.find({ where, order: { id: 'DESC' }, take: limit + 1 }), query, (run) => run.id);
  }

  async find(id: string): Promise<Run | null> {
    return /^\d{1,18}$/.test(id) ? this.runs.findOneBy({ id }) : null;
  }
}

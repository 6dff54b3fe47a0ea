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

@Injectable()
export class RunRepository {
  private readonly runs: Repository<RunEntity>;

  constructor(database: DataSource) {
    this.runs = database.getRepository(RunEntity);
  }

  async addAll(runs: NewRun[]): Promise<void> {
    await this.runs.createQueryBuilder().insert().values(runs).updateEntity(false).execute();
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

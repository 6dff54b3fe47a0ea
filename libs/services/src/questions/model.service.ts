import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { ExamResult, ExamResults } from '#engine/models/exam';
import { ModelAnswerer, type ModelStatus } from '#engine/models/model-answerer';
import type { ModelSettings } from '#engine/models/types';
import { Config } from '../config/config.js';
import { ExamEntity } from '../database/entities/exam.entity.js';

export { MODEL_STATES } from '#engine/models/model-answerer';

const OFF: ModelStatus = { state: 'off', detail: 'TOOLDROP_MODEL is none, so agents and people answer all questions.' };

export interface ModelReport extends ModelStatus {
  name?: string;
  api?: ModelSettings['api'];
  url?: string;
}

/** The model that the settings name. Nothing is asked of its server until there is a question, or a request for its status. */
@Injectable()
export class ModelService {
  readonly answerer?: ModelAnswerer;

  constructor(
    private readonly config: Config,
    database: DataSource,
  ) {
    this.answerer = config.model && new ModelAnswerer(config.model, examResultsIn(database));
  }

  async status(signal: AbortSignal): Promise<ModelReport> {
    return this.report(await this.answerer?.status(signal));
  }

  async examine(signal: AbortSignal): Promise<ModelReport> {
    return this.report(await this.answerer?.examine(signal));
  }

  private report(status = OFF): ModelReport {
    const { name, api, url } = this.config.model ?? {};
    return { name, api, url, ...status };
  }
}

/** In Postgres, so that a model takes the exam once for all processes. */
function examResultsIn(database: DataSource): ExamResults {
  const exams = database.getRepository(ExamEntity);
  return {
    find: async (id) => (await exams.findOneBy({ id }))?.result as ExamResult | undefined,
    save: async (id, result) => void (await exams.upsert({ id, result }, ['id'])),
  };
}

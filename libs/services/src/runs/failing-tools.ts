import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { type Caller, maySee } from '../domain/policy.js';
import { Catalog } from '../catalog/catalog.js';
import type { ErrorCode, Failure } from '../errors.js';
import { JobRepository } from '../job-records/job.repository.js';
import { RunLog } from './run-log.js';
import { RunRepository } from './run.repository.js';

const RUNS_LOOKED_AT = 20;

/** These tell of one caller's request, and nothing of the tool. */
const CALLERS_OWN = new Set<ErrorCode>(['invalid_input', 'not_found', 'write_rejected', 'limit_exceeded', 'cancelled']);

/** For each tool, the calls and the test that have failed since it last worked or got another recipe. */
const FAILURES_SINCE = `
  SELECT tool,
    ARRAY(SELECT id::text FROM (
      SELECT id, error, started_at FROM runs WHERE tool_name = tool ORDER BY id DESC LIMIT ${RUNS_LOOKED_AT}
    ) AS recent WHERE error IS NOT NULL AND started_at >= since) AS runs,
    (SELECT id FROM jobs WHERE tool_name = tool AND kind = 'test' AND status = 'failed' AND ended_at > since
      ORDER BY position DESC LIMIT 1) AS test
  FROM unnest($1::text[]) AS tool, LATERAL (SELECT greatest('-infinity',
    (SELECT started_at FROM runs WHERE tool_name = tool AND error IS NULL ORDER BY id DESC LIMIT 1),
    (SELECT max(ended_at) FROM jobs WHERE tool_name = tool AND kind = 'test' AND status = 'succeeded'),
    (SELECT max(created_at) FROM versions WHERE tool_name = tool AND reason <> 'summary')
  ) AS since) AS worked`;

export interface ToolFailure {
  tool: string;
  during: 'call' | 'test';
  at: Date;
  error: Failure;
}

/** The tools that failed when last used, for whatever cause. A tool's health tells only of its recipe and its login. */
@Injectable()
export class FailingTools {
  constructor(
    private readonly database: DataSource,
    private readonly catalog: Catalog,
    private readonly runLog: RunLog,
    private readonly runs: RunRepository,
    private readonly jobs: JobRepository,
  ) {}

  async list(caller: Caller): Promise<ToolFailure[]> {
    await this.runLog.flush();
    const names = this.catalog.toolsFor(caller).map(({ name }) => name);
    const found = await this.database.query<{ tool: string; runs: string[]; test: string | null }[]>(FAILURES_SINCE, [
      names,
    ]);
    // What fails with one person's account says nothing of the tool to others.
    const runs = (await this.runs.findAll(found.flatMap((each) => each.runs))).filter((run) => maySee(caller, run));
    const failures = found.map(async ({ tool, test }): Promise<ToolFailure[]> => {
      const run = runs.find((each) => each.tool === tool && !CALLERS_OWN.has(each.error!.code));
      if (run) return [{ tool, during: 'call', at: run.startedAt, error: run.error! }];
      const job = test ? await this.jobs.find(test) : undefined;
      return job?.error && maySee(caller, job) ? [{ tool, during: 'test', at: job.endedAt!, error: job.error }] : [];
    });
    return (await Promise.all(failures)).flat();
  }
}

import { path, Routes } from '../connection.js';
import type {
  Call,
  CallAnswer,
  ChainOrder,
  Comparison,
  Correction,
  Dependents,
  HealthReport,
  HeldCall,
  Job,
  Listing,
  NewField,
  Period,
  RollBack,
  Row,
  Run,
  RunsQuery,
  Statistics,
  Tool,
  ToolDetails,
  ToolFailure,
  ToolFile,
  Version,
  VersionDetails,
} from '../types/index.js';

export class ToolRoutes extends Routes {
  /** With `all`, the operator also gets those that are switched off. */
  list(query?: { all?: boolean }): Promise<Listing<Tool>> {
    return this.api.get('/v1/tools', query);
  }

  get(name: string): Promise<ToolDetails> {
    return this.api.get(path`/v1/tools/${name}`);
  }

  /** A write or a destructive tool answers with its `approval`, and has not run. */
  run<Result = Row | Row[]>(
    name: string,
    { idempotencyKey, ...call }: Call = {},
  ): Promise<CallAnswer<Result> | HeldCall> {
    const headers = idempotencyKey === undefined ? undefined : { 'idempotency-key': idempotencyKey };
    return this.api.request('POST', path`/v1/tools/${name}/run`, call, { headers });
  }

  /** Makes a tool of read tools, where each row of one gives the input of the next. */
  chain(order: ChainOrder): Promise<ToolDetails> {
    return this.api.post('/v1/chains', order);
  }

  export(name: string): Promise<ToolFile> {
    return this.api.get(path`/v1/tools/${name}/export`);
  }

  import(file: unknown, options?: { replace?: boolean; login?: string }): Promise<ToolDetails> {
    return this.api.post('/v1/tools/import', file, options);
  }

  setEnabled(name: string, enabled: boolean): Promise<ToolDetails> {
    return this.api.request('PATCH', path`/v1/tools/${name}`, { enabled });
  }

  /** Those whose last call or test failed. */
  failures(): Promise<Listing<ToolFailure>> {
    return this.api.get('/v1/failures');
  }

  dependents(name: string): Promise<Dependents> {
    return this.api.get(path`/v1/tools/${name}/dependents`);
  }

  /** With all its versions. */
  remove(name: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/tools/${name}`);
  }

  /** How long a read tool's answers are reused; 0 for not at all. */
  setCache(name: string, seconds: number): Promise<{ seconds: number }> {
    return this.api.request('PUT', path`/v1/tools/${name}/cache`, { seconds });
  }

  health(name: string): Promise<HealthReport> {
    return this.api.get(path`/v1/tools/${name}/health`);
  }

  pin(name: string): Promise<HealthReport> {
    return this.api.request('PUT', path`/v1/tools/${name}/pin`);
  }

  unpin(name: string): Promise<HealthReport> {
    return this.api.request('DELETE', path`/v1/tools/${name}/pin`);
  }

  heal(name: string): Promise<Job> {
    return this.api.post(path`/v1/tools/${name}/heal`);
  }

  /** The job publishes the next version, and its `report.changes` has the rows that change. Or it fails and changes nothing. */
  correct(name: string, correction: Correction): Promise<Job> {
    return this.api.post(path`/v1/tools/${name}/corrections`, correction);
  }

  /** What the version in use was taught, oldest first, each with the version that it made. */
  corrections(name: string): Promise<Listing<Correction & { version: number }>> {
    return this.api.get(path`/v1/tools/${name}/corrections`);
  }

  test(name: string): Promise<Job> {
    return this.api.post(path`/v1/tools/${name}/test`);
  }
}

export class VersionRoutes extends Routes {
  /** Newest first. */
  list(tool: string): Promise<Listing<Version>> {
    return this.api.get(path`/v1/tools/${tool}/versions`);
  }

  get(tool: string, version: number): Promise<VersionDetails> {
    return this.api.get(path`/v1/tools/${tool}/versions/${version}`);
  }

  /** By default, the version in use with the one before it. */
  compare(tool: string, versions?: { from?: number; to?: number }): Promise<Comparison> {
    return this.api.get(path`/v1/tools/${tool}/compare`, versions);
  }

  rollBack(tool: string, order: RollBack = {}): Promise<VersionDetails> {
    return this.api.post(path`/v1/tools/${tool}/rollback`, order);
  }

  /** Holds at once: the job has ended. */
  reword(tool: string, wording: { title?: string; summary?: string }): Promise<Job> {
    return this.api.post(path`/v1/tools/${tool}/summary`, wording);
  }

  addField(tool: string, field: NewField): Promise<Job> {
    return this.api.post(path`/v1/tools/${tool}/fields`, field);
  }

  /** Publishes an edited export as the next version, if it passes validation. */
  importFile(tool: string, file: unknown, options?: { note?: string; login?: string }): Promise<Job> {
    return this.api.post(path`/v1/tools/${tool}/recipe`, file, options);
  }
}

export class RunRoutes extends Routes {
  list(query?: RunsQuery): Promise<Listing<Run>> {
    return this.api.get('/v1/runs', query);
  }

  get(id: string): Promise<Run> {
    return this.api.get(path`/v1/runs/${id}`);
  }

  statistics(query?: { tool?: string; period?: Period }): Promise<Statistics> {
    return this.api.get('/v1/statistics', query);
  }
}

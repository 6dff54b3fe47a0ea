import { Injectable } from '@nestjs/common';
import type { Json } from '#recipes';
import { type Caller, clientIdOf, demandLogin } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import type { CallOptions, ToolAnswer } from '../catalog/droplet.js';
import { failureOf } from '../errors.js';
import { RunLog } from './run-log.js';
import type { Run } from './run.repository.js';
import { withinLimit } from './time-limit.js';

const CALL_LIMIT_MS = 60_000;

export interface CallRequest extends CallOptions {
  tool: string;
  input: unknown;
  via: Run['via'];
}

export interface CallAnswer {
  result: Json;
  meta: ToolAnswer['meta'] & { version: number; durationMs: number };
}

/** The one way to call a tool. It waits for neither Postgres nor Temporal. */
@Injectable()
export class CallsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly runLog: RunLog,
  ) {}

  async call(
    caller: Caller,
    { tool: name, input, via, signal: hangUp, limit, fields, login }: CallRequest,
  ): Promise<CallAnswer> {
    const tool = this.catalog.callable(caller, name);
    if (login !== undefined && login !== tool.login) demandLogin(caller, login);
    const { version } = tool;
    const run = { tool: name, version, clientId: clientIdOf(caller), via, startedAt: new Date() };
    const began = performance.now();
    const elapsedMs = (): number => Math.round((performance.now() - began) * 10) / 10;

    try {
      const { result, meta } = await withinLimit(CALL_LIMIT_MS, hangUp, (signal) =>
        tool.call(input, { signal, limit, fields, login }),
      );
      const durationMs = elapsedMs();
      const rowCount = Array.isArray(result) ? result.length : 1;
      this.runLog.record({ ...run, durationMs, strategy: meta.strategy ?? null, rowCount, error: null });
      return { result, meta: { ...meta, version, durationMs } };
    } catch (error) {
      this.runLog.record({ ...run, durationMs: elapsedMs(), strategy: null, rowCount: null, error: failureOf(error) });
      throw error;
    }
  }
}

import { Injectable } from '@nestjs/common';
import { callerIdOf, type Owned } from '../domain/policy.js';
import type { DropletTool, RunStep, ToolCallOptions } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { failureOf, ServiceError } from '../errors.js';
import { type HealedAnswer, Healing } from './healing.js';
import type { CallAnswer } from './call.js';
import { observeRun } from '../runs/observe-run.js';
import { RunLog } from '../runs/run-log.js';
import type { NewRun, Run } from '../runs/run.repository.js';
import { timeLimitOf, withinLimit } from './time-limit.js';

const MAX_RECORDED_STEPS = 100;

type Work = (onStep: (step: RunStep) => void) => Promise<HealedAnswer>;

export interface RunOrder extends ToolCallOptions, Pick<Run, 'via'> {
  owner: Owned;
  input: unknown;
  requestId?: string;
  /** Says what an error means for this run, before it is logged and thrown. */
  interpret?: (error: unknown) => unknown;
}

/** Runs a tool once, within the time limit, and logs the run. Whether it may run has been decided before. */
@Injectable()
export class ToolRunner {
  constructor(
    private readonly config: Config,
    private readonly runLog: RunLog,
    private readonly healing: Healing,
  ) {}

  run(tool: DropletTool, order: RunOrder): Promise<CallAnswer> {
    const { input, limit, fields, login, onProgress, beforeSending, shown, callable, owner, files } = order;
    const callerId = callerIdOf(owner);
    const running = this.logged(tool, order, async (onStep) => {
      const { result, meta } = await withinLimit(timeLimitOf(tool, this.config), order.signal, (signal) =>
        tool.call(input, {
          signal,
          limit,
          fields,
          login,
          onProgress,
          beforeSending,
          shown,
          callable,
          onStep,
          callerId,
          owner,
          files,
        }),
      );
      return { result, meta: { ...meta, version: tool.version } };
    });
    this.healing.observe(tool, { ...order, isPrivate: owner.isPrivate }, running);
    return running;
  }

  /** Logs as one run all that `work` does for a call, which may end on a later version. */
  async logged(tool: DropletTool, order: RunOrder, work: Work): Promise<CallAnswer> {
    const { owner, via, interpret, requestId = null } = order;
    const steps: RunStep[] = [];
    const run: NewRun = {
      tool: tool.name,
      version: tool.version,
      userId: owner.userId,
      clientId: owner.clientId,
      isPrivate: owner.isPrivate,
      via,
      requestId,
      steps,
      startedAt: new Date(),
      durationMs: 0,
      strategy: null,
      rowCount: null,
      error: null,
    };
    const began = performance.now();
    const elapsedMs = (): number => Math.round((performance.now() - began) * 10) / 10;

    try {
      const { result, meta } = await work((step) => {
        if (steps.length < MAX_RECORDED_STEPS) steps.push(step);
      });
      const { version, strategy = null } = meta;
      const durationMs = elapsedMs();
      const rowCount = Array.isArray(result) ? result.length : 1;
      this.record({ ...run, version, durationMs, strategy, rowCount });
      return { result, meta: Object.assign({}, meta, { durationMs }) };
    } catch (thrown) {
      const cause = interpret ? interpret(thrown) : thrown;
      const error = owner.isPrivate ? withWayToRenew(cause, tool) : cause;
      this.record({ ...run, durationMs: elapsedMs(), error: failureOf(error) });
      throw error;
    }
  }

  private record(run: NewRun): void {
    this.runLog.record(run);
    observeRun(run, this.config.operation.slowCallMs);
  }
}

/** A personal login that has stopped is renewed where it was given. */
function withWayToRenew(error: unknown, { definition }: DropletTool): unknown {
  const { code, detail, remedy } = failureOf(error);
  if (code !== 'signed_out' || (remedy && remedy.action !== 'replace_login')) return error;
  return new ServiceError(code, detail, { cause: error, remedy: { action: 'connect_login', id: definition?.site } });
}

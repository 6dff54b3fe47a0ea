import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type JsonObject, type Row, ToolError } from '#recipes';
import { Places } from './places.js';
import { SharedReads } from './shared-reads.js';
import { cancelled } from './time-limit.js';
import { Catalog } from '../catalog/catalog.js';
import type { CallOptions, DropletTool, ToolAnswer } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { JobError } from '../errors.js';
import { JobRepository } from '../job-records/job.repository.js';
import type { OnDrain } from '../drain.js';
import type { Attempt } from './attempts.js';
import { GoodResults } from '../heals/good-results.js';
import { healFailed, stillHealing, unhealed } from '../heals/heal-errors.js';
import { type Breakage, Heals, type HealStart } from '../heals/heals.js';
import { isRead, outcomeOf, type ToolState } from '../domain/health.js';
import { ToolStates } from '../heals/tool-states.js';

/** How long an answer from the browser is held back for the id of the heal behind it. */
const JOB_ID_WORTH_MS = 500;
const PRIVATE_FAILURE = "The recipe failed in a call with somebody's personal login.";

export interface HealWait {
  /** Counts from the start of the call. Without it the call waits as long as a heal may take. */
  healWaitMs?: number;
  onWaiting?: (jobId: string) => void;
}

export interface HealMeta {
  /** `running`, `pinned` and `backing_off` go with an answer from the browser; the others with a second run. */
  status: 'running' | 'pinned' | 'backing_off' | 'healed' | 'not_needed';
  job?: string;
  /** The version that failed, when the call ran again. */
  failedVersion?: number;
  waitedMs?: number;
}

export interface HealedAnswer extends ToolAnswer {
  meta: ToolAnswer['meta'] & { version: number; heal?: HealMeta };
}

export interface HealableCall extends HealWait {
  input: unknown;
  options: CallOptions;
  /** The tool as the caller may call it now. Throws if it no longer may. */
  current(): DropletTool;
}

/** Runs a compiled read tool: its recipe, then the browser, then a heal. Only a failure waits for Postgres. */
@Injectable()
export class Healing implements OnDrain, OnModuleDestroy {
  private readonly starting = new Map<DropletTool, Promise<HealStart | undefined>>();
  private readonly recovering = new WeakSet<ToolState>();
  private readonly waits = new Set<AbortController>();
  private readonly places: Places;
  private isStopping = false;

  constructor(
    private readonly config: Config,
    private readonly feed: ChangeFeed,
    private readonly catalog: Catalog,
    private readonly reads: SharedReads,
    private readonly heals: Heals,
    private readonly states: ToolStates,
    private readonly results: GoodResults,
    private readonly jobs: JobRepository,
  ) {
    this.places = new Places(config.limits.queueLength);
  }

  async run(tool: DropletTool, call: HealableCall): Promise<HealedAnswer> {
    const began = performance.now();
    const first = await this.reads.run(tool, call.input, call.options);
    if ('answer' in first) return this.deliver(tool, call, first.answer);

    const start = await this.start(tool, call, first.breakage.message);
    if (start?.status !== 'running' && start?.status !== 'replaced') {
      throw unhealed(first.breakage, start?.status, this.states.find(tool.name));
    }
    const job = start.status === 'running' ? start.job : undefined;
    const waitBegan = performance.now();
    if (job) await this.waitFor(job, tool, call, (call.healWaitMs ?? Infinity) - (waitBegan - began));
    const waitedMs = Math.round(performance.now() - waitBegan);

    await this.catalog.refresh();
    const next = call.current();
    // Whatever has taken the name meanwhile must not run without the approval that it may need.
    if (!isHealable(next)) throw first.breakage;
    if (job && next === tool) {
      const heal = await this.jobs.find(job);
      if (outcomeOf(heal) !== 'not_needed') throw healFailed(first.breakage, job, heal);
    }
    const status = next === tool ? 'not_needed' : 'healed';
    const second = await this.reads.run(next, call.input, call.options);
    return this.conclude(next, call, second, { status, job, failedVersion: tool.version, waitedMs });
  }

  /** An approved call is never healed or run again, but how it ends tells of its tool's health. */
  observe(tool: DropletTool, options: CallOptions, running: Promise<unknown>): void {
    if (!tool.definition || !usesOwnLogin(tool, options)) return;
    running.then(
      () => this.noteWorking(tool),
      (error: unknown) => {
        const isBroken = error instanceof ToolError && error.code === 'recipe_failed';
        if (isBroken) void this.start(tool, { input: {}, options }, error.message);
      },
    );
  }

  /** Waiting callers get the job's id, and can ask another process. */
  onDrain(): void {
    this.isStopping = true;
    for (const wait of this.waits) wait.abort();
  }

  onModuleDestroy(): void {
    this.onDrain();
  }

  /** A call waits for one heal only. */
  private async conclude(
    tool: DropletTool,
    call: HealableCall,
    attempt: Attempt,
    heal: HealMeta,
  ): Promise<HealedAnswer> {
    if ('breakage' in attempt) {
      const start = await this.start(tool, call, attempt.breakage.message);
      const job = start?.status === 'running' ? start.job : heal.job;
      throw job ? new JobError('recipe_failed', attempt.breakage.message, job) : attempt.breakage;
    }
    const { result, meta } = await this.deliver(tool, call, attempt.answer);
    return { result, meta: { ...meta, heal } };
  }

  private async deliver(tool: DropletTool, call: HealableCall, answer: ToolAnswer): Promise<HealedAnswer> {
    const { result } = answer;
    const meta = Object.assign({}, answer.meta, { version: tool.version });
    if (meta.fallbackReason === undefined) {
      if (!meta.cached) this.learnFrom(tool, call, answer);
      return { result, meta };
    }
    const patience = sleep(JOB_ID_WORTH_MS, undefined, { ref: false });
    const start = await Promise.race([this.start(tool, call, meta.fallbackReason), patience]);
    return { result, meta: start && start.status !== 'replaced' ? { ...meta, heal: start as HealMeta } : meta };
  }

  /** Another login's rows are its own, and some of the fields say too little about the recipe. */
  private learnFrom(tool: DropletTool, { input, options }: HealableCall, { result, meta }: ToolAnswer): void {
    const rows = (Array.isArray(result) ? result : [result]) as Row[];
    if (options.fields || !usesOwnLogin(tool, options) || rows.length === 0) return;
    const { name, login, definition } = tool;
    this.results.note({ name, login, definition: definition! }, (input ?? {}) as JsonObject, rows);
    if (!meta.hasMore) this.noteWorking(tool);
  }

  private noteWorking({ name, version }: DropletTool): void {
    const state = this.states.find(name);
    if (!state || (state.isVerified && !state.problem) || this.recovering.has(state)) return;
    this.recovering.add(state);
    this.heals.recover(name, version, 'call').catch(() => this.recovering.delete(state));
  }

  /** One request to Postgres for all callers in this process. Undefined if Postgres cannot be reached. */
  private start(
    tool: DropletTool,
    { input, options }: Pick<HealableCall, 'input' | 'options'>,
    cause: string,
  ): Promise<HealStart | undefined> {
    // It can quote the site, and is kept with the tool.
    const reason = options.isPrivate && !usesOwnLogin(tool, options) ? PRIVATE_FAILURE : cause;
    const failure = usesOwnLogin(tool, options) ? { input: (input ?? {}) as JsonObject, reason } : undefined;
    const breakage: Breakage = { tool: tool.name, version: tool.version, reason, failure };
    if (!this.feed.isConnected) return Promise.resolve(undefined);
    const known = this.heals.known(breakage);
    if (known) return Promise.resolve(known);

    let starting = this.starting.get(tool);
    if (!starting) {
      starting = this.heals
        .startFor(breakage)
        .catch(() => undefined)
        .finally(() => this.starting.delete(tool));
      this.starting.set(tool, starting);
    }
    return starting;
  }

  /** Until the heal has ended, or its version has been replaced in any other way. */
  private async waitFor(job: string, tool: DropletTool, call: HealableCall, wantedMs: number): Promise<void> {
    const { signal: hangUp, callerId } = call.options;
    if (!this.places.hasRoomFor(callerId)) {
      throw new JobError('overloaded', `${this.waits.size} calls wait for heals.`, job);
    }
    const wait = new AbortController();
    const stop = (): void => wait.abort();
    const timer = setTimeout(stop, Math.max(0, Math.min(wantedMs, this.config.healLimitMs)));
    if (hangUp.aborted || this.isStopping) stop();
    hangUp.addEventListener('abort', stop);
    this.waits.add(wait);
    this.places.take(callerId);
    try {
      call.onWaiting?.(job);
      const isOver = (state?: ToolState): boolean => state?.healJobId !== job || state.version !== tool.version;
      if (await this.states.until(tool.name, isOver, wait.signal)) return;
      throw hangUp.aborted ? cancelled() : stillHealing(job);
    } finally {
      clearTimeout(timer);
      hangUp.removeEventListener('abort', stop);
      this.waits.delete(wait);
      this.places.giveBack(callerId);
    }
  }
}

export function isHealable(tool: DropletTool): boolean {
  return tool.definition !== undefined && isRead(tool);
}

function usesOwnLogin(tool: DropletTool, { login = tool.login }: CallOptions): boolean {
  return login === tool.login;
}

import { Injectable } from '@nestjs/common';
import type { HealRequest } from '#engine/heal/types';
import { toolIsPinned, ToolRepository } from '../catalog/tool.repository.js';
import { coalesce } from '../database/coalesce.js';
import { Config } from '../config/config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { failureOf } from '../errors.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { buildersOf, Notices } from '../events/notices.js';
import {
  afterHeal,
  type Clock,
  degraded,
  isBackingOff,
  isRead,
  outcomeOf,
  RECOVERED,
  type ToolState,
} from '../domain/health.js';
import { type LockedTool, StateRepository } from './state.repository.js';
import { ToolStates } from './tool-states.js';

const MAX_NOTE_LENGTH = 1000;

/** A version that was seen to fail. */
export interface Breakage {
  tool: string;
  version: number;
  reason: string;
  /** Left out when the call was not made with the tool's own login, which is the one that a heal uses. */
  failure?: HealRequest['failure'];
}

export type HealStart = { status: 'running'; job: string } | { status: 'replaced' | 'pinned' | 'backing_off' };

/**
 * Starts heals and takes note of how they end. The tool's row names its one open heal, so all processes share it, and
 * a caller who comes late finds a new version there instead of starting another.
 */
@Injectable()
export class Heals {
  private readonly settleEnded = coalesce(async () => {
    for (const name of await this.repository.withEndedHeals()) await this.settle(name);
  });

  constructor(
    feed: ChangeFeed,
    private readonly config: Config,
    private readonly repository: StateRepository,
    private readonly states: ToolStates,
    private readonly tools: ToolRepository,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
    private readonly notices: Notices,
  ) {
    // A job can end in many ways and in any process; each of them is announced.
    feed.subscribe('jobs', this.settleEnded);
  }

  /** What can be told from memory. */
  known({ tool, version }: Pick<Breakage, 'tool' | 'version'>): HealStart | undefined {
    const state = this.states.find(tool);
    return state?.version === version ? standingOf(state) : undefined;
  }

  /** Waits for Postgres alone. If Temporal cannot be reached, the job fails. */
  async startFor({ tool, version, reason, failure }: Breakage): Promise<HealStart> {
    await this.settle(tool);
    let created: Job | undefined;
    let newlyDegraded: ToolState | undefined;
    const start = await this.repository.withLock(tool, async (locked): Promise<HealStart> => {
      const { state } = locked;
      if (state.version !== version) return { status: 'replaced' };
      const standing = standingOf(state);
      if (standing) return standing;
      // A write is healed only when the operator asks, so it is treated as if it were pinned.
      if (state.isPinned || !isRead((await this.tools.findActive(tool, locked.transaction))!.definition)) {
        await locked.save(degraded(state, { code: 'recipe_failed', detail: reason }, this.clock()));
        if (state.problem === null) newlyDegraded = state;
        return { status: 'pinned' };
      }
      created = await this.open(locked, { note: reason.slice(0, MAX_NOTE_LENGTH), isAutomatic: true, failure });
      return { status: 'running', job: created.id };
    });
    // The housekeeper ends a job that could not be ended here.
    if (created) this.launch(created).catch(() => undefined);
    await this.states.refresh();
    if (newlyDegraded) {
      const { isPinned } = newlyDegraded;
      await this.notices.send('tool.degraded', { tool, version, isPinned, code: 'recipe_failed' }, buildersOf(tool));
    }
    return start ?? { status: 'replaced' };
  }

  /** For the operator, whom no back-off holds up. Gives the heal that is running, if there is one. */
  async startNow(tool: string): Promise<Job | undefined> {
    await this.settle(tool);
    let isNew = false;
    const job = await this.repository.withLock(tool, (locked) => {
      const { isPinned, healJobId } = locked.state;
      if (isPinned) throw toolIsPinned(tool);
      isNew = healJobId === null;
      if (healJobId) return this.jobs.find(healJobId, locked.transaction);
      return this.open(locked, { note: 'The operator asked for a heal.', isAutomatic: false });
    });
    if (job && isNew) await this.launch(job);
    await this.states.refresh();
    return job;
  }

  /** The version has answered properly. A whole test also ends the back-off. */
  async recover(tool: string, version: number, by: 'call' | 'test'): Promise<void> {
    await this.repository.withLock(tool, async (locked) => {
      const { state } = locked;
      if (state.version !== version) return;
      if (by === 'test' && state.healAfter) await locked.save({ ...RECOVERED, fruitlessHeals: 0, healAfter: null });
      else if (state.problem ?? !state.isVerified) await locked.save(RECOVERED);
    });
    await this.states.refresh();
  }

  /** Applies the end of the tool's heal, once among all processes. */
  async settle(tool: string): Promise<void> {
    const ended = await this.repository.withLock(tool, async (locked) => {
      const { state } = locked;
      if (!state.healJobId) return undefined;
      const heal = await this.jobs.find(state.healJobId, locked.transaction);
      if (heal && !heal.endedAt) return undefined;
      const changes = afterHeal(state, heal, this.clock());
      await locked.save({ ...changes, healJobId: null });
      return heal && { heal, state: { ...state, ...changes } };
    });
    if (ended) await this.announce(ended.heal, ended.state);
  }

  private async open(
    locked: LockedTool,
    { failure, ...cause }: Pick<Breakage, 'failure'> & { note: string; isAutomatic: boolean },
  ): Promise<Job> {
    const { state, transaction } = locked;
    const broken = (await this.tools.findActive(state.name, transaction))!;
    const change = { ...cause, reason: 'heal', basedOn: broken.id } as const;
    const job = await this.jobs.createFor(broken, { kind: 'heal', change, request: { failure } }, transaction);
    await locked.save({ healJobId: job.id });
    return job;
  }

  private launch(job: Job): Promise<void> {
    return this.queue.start(job, (error) => this.jobs.fail(job.id, failureOf(error)));
  }

  /** An error's detail can quote the site, so a notice names the job that has it. */
  private async announce(heal: Job, { name: tool, version, healAfter }: ToolState): Promise<void> {
    const outcome = outcomeOf(heal);
    if (outcome === 'healed') await this.notices.send('tool.healed', { tool, version, job: heal.id }, buildersOf(tool));
    if (outcome !== 'failed') return;
    const failure = { job: heal.id, code: heal.error!.code, nextHealAt: healAfter!.toISOString() };
    await this.notices.send('tool.degraded', { tool, version, ...failure }, buildersOf(tool));
  }

  private clock(): Clock {
    return { now: new Date(), backOffMs: this.config.healBackOffMs };
  }
}

/** During a back-off calls do not wait, not even for a heal that the operator has started. */
function standingOf(state: ToolState): HealStart | undefined {
  if (isBackingOff(state)) return { status: state.isPinned ? 'pinned' : 'backing_off' };
  return state.healJobId ? { status: 'running', job: state.healJobId } : undefined;
}

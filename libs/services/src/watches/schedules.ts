import { Injectable, Logger } from '@nestjs/common';
import {
  ScheduleAlreadyRunning,
  type ScheduleHandle,
  ScheduleNotFoundError,
  type ScheduleOptions,
  type ScheduleOptionsStartWorkflowAction,
  type ScheduleSummary,
  type Workflow,
} from '@temporalio/client';
import { messageOf } from '#recipes';
import { Installation } from '../temporal/installation.js';
import { Temporal } from '../temporal/temporal.js';
import { describeTiming, specOf } from './timing.js';
import type { WatchSchedule } from '../domain/watch.js';
import { WatchRepository } from '../events/watch.repository.js';
import { WATCH_WORKFLOW } from '../temporal/watch-contract.js';

type Plan = Pick<ScheduleOptions<ScheduleOptionsStartWorkflowAction<Workflow>>, 'spec' | 'action' | 'policies'> & {
  state: { paused: boolean; note: string };
};

/** Keeps one Temporal schedule for each watch. The database says how it should be. */
@Injectable()
export class Schedules {
  private readonly logger = new Logger(Schedules.name);

  constructor(
    private readonly temporal: Temporal,
    private readonly installation: Installation,
    private readonly watches: WatchRepository,
  ) {}

  /** Creates, updates or deletes the schedule. A new one runs at once, since its first time may be far off. */
  async sync(id: string): Promise<void> {
    const watch = await this.watches.findSchedule(id);
    try {
      const handle = this.handleOf(id);
      if (!watch) await handle.delete();
      else if (!this.fits((await handle.describe()).state, watch)) await handle.update(() => this.planOf(watch));
    } catch (error) {
      if (!(error instanceof ScheduleNotFoundError)) throw error;
      if (watch) await this.create(watch);
    }
  }

  async create(watch: WatchSchedule): Promise<void> {
    const options = { ...this.planOf(watch), scheduleId: this.installation.watchPrefix + watch.id };
    try {
      await this.temporal.client.schedule.create(options);
    } catch (error) {
      if (error instanceof ScheduleAlreadyRunning) return;
      throw error;
    }
    // Not `triggerImmediately`, whose run may overlap the next.
    if (!watch.pausedBy) await this.trigger(watch.id);
  }

  /** After the run that is under way, if there is one. */
  trigger(id: string): Promise<void> {
    return this.handleOf(id).trigger('BUFFER_ONE');
  }

  /**
   * Mends every difference, and leaves other installations' schedules alone. The listing may lag, so `sync` looks again
   * before it writes.
   */
  async reconcile(stopping: AbortSignal): Promise<void> {
    const { watchPrefix } = this.installation;
    const states = new Map<string, ScheduleSummary['state']>();
    for await (const { scheduleId, state } of this.temporal.client.schedule.list()) {
      if (scheduleId.startsWith(watchPrefix)) states.set(scheduleId.slice(watchPrefix.length), state);
    }
    const astray = new Set([...states].flatMap(([id, { note }]) => (note?.endsWith(this.mark) ? id : [])));
    for (const watch of await this.watches.allSchedules()) {
      if (this.fits(states.get(watch.id), watch)) astray.delete(watch.id);
      else astray.add(watch.id);
    }
    for (const id of astray) {
      if (stopping.aborted) return;
      await this.sync(id).catch((error: unknown) => {
        this.logger.warn(`The schedule of watch ${id} could not be mended yet: ${messageOf(error)}`);
      });
    }
  }

  private handleOf(id: string): ScheduleHandle {
    return this.temporal.client.schedule.getHandle(this.installation.watchPrefix + id);
  }

  private get mark(): string {
    return `, for installation ${this.installation.id}`;
  }

  private planOf(watch: WatchSchedule): Plan {
    const { id, tool, timing } = watch;
    const spec = specOf(watch);
    return {
      spec,
      action: {
        type: 'startWorkflow',
        workflowType: WATCH_WORKFLOW,
        workflowId: `${this.installation.watchPrefix}${tool}/${id}`,
        taskQueue: this.installation.watchQueue,
        args: [id],
      },
      // Of the times that were missed while Temporal was down, the first starts a run and the others overlap it.
      policies: { overlap: 'SKIP', catchupWindow: 'every' in timing ? spec.intervals?.[0]?.every : '366 days' },
      state: this.stateOf(watch),
    };
  }

  private fits(found: ScheduleSummary['state'] | undefined, watch: WatchSchedule): boolean {
    const { paused, note } = this.stateOf(watch);
    return found?.paused === paused && found.note === note;
  }

  /** The note is what a listing shows of the timing and the owner, and so what `reconcile` compares. */
  private stateOf({ timing, pausedBy }: WatchSchedule): Plan['state'] {
    return { paused: pausedBy !== null, note: describeTiming(timing) + this.mark };
  }
}

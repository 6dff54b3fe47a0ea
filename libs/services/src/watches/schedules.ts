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
import { Temporal } from '../temporal.js';
import { specOf } from './timing.js';
import type { WatchSchedule } from './watch.js';
import { WatchRepository } from './watch.repository.js';
import { WATCH_ID_PREFIX, WATCH_QUEUE, WATCH_WORKFLOW } from './workflow-contract.js';

type Plan = Pick<ScheduleOptions<ScheduleOptionsStartWorkflowAction<Workflow>>, 'spec' | 'action' | 'policies'> & {
  state: { paused: boolean; note: string };
};

/** Keeps one Temporal schedule for each watch. The database says how it should be. */
@Injectable()
export class Schedules {
  private readonly logger = new Logger(Schedules.name);

  constructor(
    private readonly temporal: Temporal,
    private readonly watches: WatchRepository,
  ) {}

  /** Creates, updates or deletes the schedule. A new one runs at once, since its first time may be far off. */
  async sync(id: string): Promise<void> {
    const watch = await this.watches.findSchedule(id);
    try {
      const handle = this.handleOf(id);
      if (!watch) await handle.delete();
      else if (!fits((await handle.describe()).state, watch)) await handle.update(() => planOf(watch));
    } catch (error) {
      if (!(error instanceof ScheduleNotFoundError)) throw error;
      if (watch) await this.create(watch);
    }
  }

  async create(watch: WatchSchedule): Promise<void> {
    const options = { ...planOf(watch), scheduleId: WATCH_ID_PREFIX + watch.id };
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

  /** Mends every difference. The listing may lag, so `sync` looks again before it writes. */
  async reconcile(stopping: AbortSignal): Promise<void> {
    const states = new Map<string, ScheduleSummary['state']>();
    for await (const { scheduleId, state } of this.temporal.client.schedule.list()) {
      if (scheduleId.startsWith(WATCH_ID_PREFIX)) states.set(scheduleId.slice(WATCH_ID_PREFIX.length), state);
    }
    const astray = new Set(states.keys());
    for (const watch of await this.watches.allSchedules()) {
      if (fits(states.get(watch.id), watch)) astray.delete(watch.id);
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
    return this.temporal.client.schedule.getHandle(WATCH_ID_PREFIX + id);
  }
}

function planOf(watch: WatchSchedule): Plan {
  const { id, tool } = watch;
  const spec = specOf(watch);
  return {
    spec,
    action: {
      type: 'startWorkflow',
      workflowType: WATCH_WORKFLOW,
      workflowId: `${WATCH_ID_PREFIX}${tool}/${id}`,
      taskQueue: WATCH_QUEUE,
      args: [id],
    },
    // Of the times that were missed while Temporal was down, the first starts a run and the others overlap it.
    policies: { overlap: 'SKIP', catchupWindow: spec.intervals?.[0]?.every ?? '366 days' },
    state: stateOf(watch),
  };
}

function fits(found: ScheduleSummary['state'] | undefined, watch: WatchSchedule): boolean {
  const { paused, note } = stateOf(watch);
  return found?.paused === paused && found.note === note;
}

/** The note is what a listing shows of the timing, and so what `reconcile` compares. */
function stateOf({ timing, pausedBy }: WatchSchedule): Plan['state'] {
  const note = 'cron' in timing ? `At ${timing.cron} in ${timing.timeZone}` : `Every ${timing.every}`;
  return { paused: pausedBy !== null, note };
}

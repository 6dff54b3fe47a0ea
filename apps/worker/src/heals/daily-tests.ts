import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import { messageOf } from '#recipes';
import { DropletRepository } from '#services/catalog/droplet.repository';
import { splitName } from '#services/domain/names';
import { ToolRepository } from '#services/catalog/tool.repository';
import { Config } from '#services/config/config';
import { StateRepository } from '#services/heals/state.repository';
import { objectionToTest, ToolTests } from '#services/heals/tool-tests';
import { Installation } from '#services/temporal/installation';
import { DAILY_TESTS } from '#services/temporal/job-contract';
import { Temporal } from '#services/temporal/temporal';

const MAX_GAP_MS = 60_000;
const ALL_STARTED_WITHIN_MS = 12 * 60 * 60_000;
const RETRY_AFTER_MS = 5000;

export interface StartedTest {
  tool: string;
  /** How long to wait before the next one; none after the last. */
  gapMs?: number;
}

/** One Temporal schedule that tests every read tool in turn, so that no site gets all its tests at once. */
@Injectable()
export class DailyTests {
  private readonly logger = new Logger(DailyTests.name);

  constructor(
    private readonly config: Config,
    private readonly temporal: Temporal,
    private readonly installation: Installation,
    private readonly states: StateRepository,
    private readonly droplets: DropletRepository,
    private readonly tools: ToolRepository,
    private readonly tests: ToolTests,
  ) {}

  /** Starts the test of the first tool whose name comes after `previous`, and that is switched on. */
  async startNext(previous: string): Promise<StartedTest | undefined> {
    const { dropletsOn, toolsOff } = await this.droplets.switches();
    const names = (await this.states.all())
      .map(({ name }) => name)
      .filter((name) => dropletsOn.has(splitName(name).droplet) && !toolsOff.has(name));
    const left = names.filter((name) => name > previous).sort();
    for (const tool of left) {
      const version = await this.tools.findActive(tool);
      if (!version || objectionToTest(version)) continue;
      await this.tests.start(version);
      const gapMs = Math.min(MAX_GAP_MS, Math.ceil(ALL_STARTED_WITHIN_MS / names.length));
      return tool === left.at(-1) ? { tool } : { tool, gapMs };
    }
    return undefined;
  }

  /** Brings the schedule in line with the setting, trying until Temporal takes it. */
  async reconcile(stopping: AbortSignal): Promise<void> {
    for (let attempt = 1; !stopping.aborted; attempt++) {
      try {
        return await this.apply(this.config.testCron);
      } catch (error) {
        const cause = error instanceof Error && error.cause ? error.cause : error;
        if (attempt === 3) this.logger.warn(`The daily tests are not scheduled yet: ${messageOf(cause)}`);
        await sleep(RETRY_AFTER_MS, undefined, { signal: stopping }).catch(() => undefined);
      }
    }
  }

  private async apply(cron: string | undefined): Promise<void> {
    const { schedule } = this.temporal.client;
    const scheduleId = this.installation.own(DAILY_TESTS);
    const handle = schedule.getHandle(scheduleId);
    try {
      await (cron ? schedule.create({ scheduleId, ...planOf(cron, this.installation) }) : handle.delete());
    } catch (error) {
      // An operator who paused it in Temporal finds it still paused.
      if (error instanceof ScheduleAlreadyRunning)
        await handle.update(({ state }) => ({ ...planOf(cron!, this.installation), state }));
      else if (!(error instanceof ScheduleNotFoundError)) throw error;
    }
  }
}

function planOf(cron: string, installation: Installation): Pick<ScheduleOptions, 'spec' | 'action' | 'policies'> {
  return {
    spec: { cronExpressions: [cron], jitter: '1 hour' },
    action: {
      type: 'startWorkflow',
      workflowType: 'testAll',
      workflowId: installation.own(DAILY_TESTS),
      taskQueue: installation.jobQueue,
      staticSummary: 'Test every read tool',
      workflowExecutionTimeout: '23 hours',
    },
    // A machine that was off at the hour makes up for it once.
    policies: { overlap: 'SKIP', catchupWindow: '23 hours' },
  };
}

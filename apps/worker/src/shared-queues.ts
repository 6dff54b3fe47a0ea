import { Injectable } from '@nestjs/common';
import { ScheduleNotFoundError, type WorkflowExecutionInfo } from '@temporalio/client';
import { Config } from '#services/config/config';
import { Installation } from '#services/temporal/installation';
import { BuildQueue } from '#services/temporal/build-queue';
import { JobRepository } from '#services/job-records/job.repository';
import { DAILY_TESTS, TASK_QUEUE } from '#services/temporal/job-contract';
import { Temporal } from '#services/temporal/temporal';
import { Schedules } from '#services/watches/schedules';
import { WatchRepository } from '#services/events/watch.repository';
import { WATCH_WORKFLOW } from '#services/temporal/watch-contract';
import { WebhookRepository } from '#services/events/webhook.repository';

const LEFT_BEHIND = `ExecutionStatus = 'Running' AND TaskQueue IN ('${TASK_QUEUE}', '${TASK_QUEUE}-watches')`;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
const REASON = 'Moved to a queue of its own installation';

/**
 * The queues of release 0.1.0 had no id, so another database's work may wait on them too. No worker serves them; what
 * this database has left there is moved to its own queues.
 */
@Injectable()
export class SharedQueues {
  constructor(
    private readonly config: Config,
    private readonly temporal: Temporal,
    private readonly installation: Installation,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
    private readonly watches: WatchRepository,
    private readonly schedules: Schedules,
    private readonly webhooks: WebhookRepository,
  ) {}

  async leave(): Promise<void> {
    if (this.installation.origin !== 'shared') return;
    for await (const workflow of this.temporal.client.workflow.list({ query: LEFT_BEHIND })) await this.move(workflow);
    await this.endDailyTests();
  }

  private async move({ workflowId, runId, type }: WorkflowExecutionInfo): Promise<void> {
    const id = workflowId.match(UUID)?.at(-1);
    const handle = this.temporal.client.workflow.getHandle(workflowId, runId);
    // The listing lags, and another worker may have been quicker.
    if (!id || (await handle.describe()).status.name !== 'RUNNING') return;
    const job = await this.jobs.find(id);
    if (job && ['running', 'waiting'].includes(job.status)) return this.queue.restart(job);

    const isWatch = type === WATCH_WORKFLOW && (await this.watches.findSchedule(id));
    // Undelivered events are in Postgres, where the keeper finds them.
    if (job ?? (isWatch || (await this.webhooks.find(id)))) await handle.terminate(REASON);
    if (isWatch) await this.schedules.trigger(id);
  }

  /** A worker of that release makes this schedule again as it starts. */
  private async endDailyTests(): Promise<void> {
    const { connection, client } = this.temporal;
    const queue = { namespace: this.config.temporalNamespace, taskQueue: { name: TASK_QUEUE } };
    if ((await connection.workflowService.describeTaskQueue(queue)).pollers.length > 0) return;
    try {
      await client.schedule.getHandle(DAILY_TESTS).delete();
    } catch (error) {
      if (!(error instanceof ScheduleNotFoundError)) throw error;
    }
  }
}
